#include "server/app/monitor/serving/challenger.h"

#include <algorithm>

#include "server/app/monitor/serving/wording.h"

namespace rankbound::server {
namespace {

int PlaceOfChallenger(const std::string& name, const MonitorState& state) {
  const std::vector<std::string> places = state.ChallengerPlaces();
  return static_cast<int>(std::ranges::find(places, name) - places.begin());
}

}  // namespace

LeadWalk::LeadWalk(const std::string& name, const MonitorState& state,
                   const StreamFindings& findings, Micros now)
    : state_(state),
      findings_(findings),
      now_(now),
      place_(PlaceOfChallenger(name, state)),
      lead_(place_ < state.book().past_leads_size() ? FromStored(state.book().past_leads(place_))
                                                    : WindowBets()) {}

bool LeadWalk::Pass(const Window& window) {
  const WindowPhase phase = window.PhaseAt(now_, state_.rules);
  // Where waiting rows count as negative, a label does not add a row but moves one.
  const bool only_gains_rows =
      phase.closed && !window.lags() && !(phase.waiting && state_.rules.unlabelled_as_negative);
  const WindowBets bets = LeadIn(window, place_, state_, findings_);
  lead_.Add(bets, phase.final, phase.waiting ? window.counts().unlabelled() : 0, only_gains_rows);
  const auto& rows = window.stored().challenger_rows();
  if (bets.pairs > 0 || (place_ < rows.size() && rows[place_] > 0)) {
    lead_.NoteScored(true);
  } else if (phase.closed && !state_.NeedsFigures(window, now_) && RowsIn(window.counts()) > 0) {
    lead_.NoteScored(false);
  }
  return bets.pairs > 0;
}

v1::Challenger DescribeChallenger(const std::string& name, const v1::Reading& champion,
                                  const MonitorState& state, const StreamFindings& findings,
                                  Micros now) {
  LeadWalk walk(name, state, findings, now);
  for (const auto& window : state.windows) walk.Pass(*window);
  const RunningLead& lead = walk.lead();
  const Delta delta = state.rules.delta;
  const auto [band, pairs] = lead.Guaranteed(delta);
  const WindowBets& all = lead.bets().all();

  v1::Challenger challenger;
  challenger.set_name(name);
  if (all.pairs > 0) challenger.set_lead(all.Mean());
  if (const std::optional<double> recent = lead.Recent()) challenger.set_recent_lead(*recent);
  *challenger.mutable_guaranteed() =
      LeadBound(state.record.monitor(), band, delta, /*provisional=*/false);
  if (lead.bets().provisional()) {
    *challenger.mutable_provisional() =
        LeadBound(state.record.monitor(), LeadBand(all, delta), delta, /*provisional=*/true);
  }
  challenger.set_pair_count(static_cast<int64_t>(pairs));
  const auto [verdict, doubt] =
      lead.Advise(band, {champion.recent_auc(), champion.floor(), champion.selective_labels()});
  // The core lists both in the order of the protos.
  challenger.set_verdict(static_cast<v1::SwitchVerdict>(1 + static_cast<int>(verdict)));
  challenger.set_doubt(static_cast<v1::SwitchDoubt>(doubt));
  return challenger;
}

}  // namespace rankbound::server

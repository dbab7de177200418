#include "server/app/monitor/serving/challenger.h"

#include "server/app/monitor/serving/wording.h"

namespace rankbound::server {
namespace {

// The lead's bets, summed from the first window on. Skipping a window that waits would let the
// delay of its labels, which may follow the scores, choose the sample.
struct LeadSums {
  WindowBets final;    // Up to the first window that is not final.
  WindowBets settled;  // On through closed windows that lack few labels, with those paid for.
  WindowBets all;
  bool provisional = false;
};

LeadSums SumLeads(const MonitorState& state, int number, Micros now) {
  // With more missing labels than this, paying for them costs more than their windows bring.
  constexpr double kLeastPairsAWaitingRow = 50;
  LeadSums sums;
  if (number < state.book().past_leads_size()) {
    sums.final = sums.all = FromStored(state.book().past_leads(number));
  }
  double waiting = 0;
  bool can_settle = true;
  for (const auto& window : state.windows) {
    const WindowPhase phase = window->PhaseAt(now, state.rules);
    if (number < window->stored().leads_size()) {
      sums.all += FromStored(window->stored().leads(number));
    }
    sums.provisional |= !phase.final;
    if (!sums.provisional) sums.final = sums.all;
    // Where waiting rows count as negative, a label does not add a row but moves one.
    can_settle &=
        phase.closed && !window->lags() && !(phase.waiting && state.rules.unlabelled_as_negative);
    if (phase.waiting) waiting += static_cast<double>(window->counts().unlabelled());
    if (can_settle && sums.provisional && kLeastPairsAWaitingRow * waiting <= sums.all.pairs) {
      sums.settled = LeadWhateverTheLabels(sums.all, waiting);
    }
  }
  return sums;
}

}  // namespace

v1::Challenger DescribeChallenger(const MonitorState& state, int number, Micros now) {
  const Delta delta = state.rules.delta;
  const LeadSums sums = SumLeads(state, number, now);
  // The band holds after every window at once, so either of these may be picked.
  const Interval of_final = LeadBand(sums.final, delta);
  const Interval of_settled = LeadBand(sums.settled, delta);
  const bool settles = of_settled.width() < of_final.width();
  const Interval band = settles ? of_settled : of_final;

  v1::Challenger challenger;
  challenger.set_name(state.record.monitor().settings().challengers(number));
  if (sums.all.pairs > 0) challenger.set_lead(sums.all.Mean());
  *challenger.mutable_guaranteed() = LeadBound(band, delta, /*provisional=*/false);
  if (sums.provisional) {
    *challenger.mutable_provisional() =
        LeadBound(LeadBand(sums.all, delta), delta, /*provisional=*/true);
  }
  challenger.set_pair_count(static_cast<int64_t>((settles ? sums.settled : sums.final).pairs));
  challenger.set_verdict(band.lower > 0   ? v1::SWITCH_VERDICT_SWITCH
                         : band.upper < 0 ? v1::SWITCH_VERDICT_KEEP
                                          : v1::SWITCH_VERDICT_UNDECIDED);
  return challenger;
}

}  // namespace rankbound::server

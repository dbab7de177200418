#include "server/app/monitor/serving/description.h"

#include <algorithm>

#include "core/monitor/running_evidence.h"
#include "core/monitor/score_sketch.h"
#include "server/app/monitor/serving/wording.h"
#include "server/app/monitor/track_walk.h"

namespace rankbound::server {
namespace {

// Labels that have begun to come are missed after a week, however long a score may wait.
Micros StaleTime(const MonitorState& state) {
  if (!state.book().has_unanswered_since()) return kEndOfTime;
  const bool begun = state.record.monitor().has_last_label_time();
  return state.book().unanswered_since() +
         std::min(state.rules.wait, begun ? 7 * kDay : kEndOfTime);
}

// Scores may be sent together with their labels, and so be as old as the wait when they arrive.
Micros SilentTime(const MonitorState& state) {
  const v1::Monitor& monitor = state.record.monitor();
  if (!monitor.has_last_score_time()) {
    return MicrosOfTimestamp(monitor.create_time()) + state.rules.silence;
  }
  return state.rules.silence + std::min(MicrosOfTimestamp(monitor.last_score_time()),
                                        state.book().newest_row_time() + state.rules.wait);
}

// Walks through all windows, and returns the reading with the last complete one.
v1::Reading LatestReading(const MonitorState& state, uint32_t number, Micros now, TrackWalk& walk) {
  std::optional<size_t> last_complete;
  for (size_t place = 0; place < state.windows.size(); ++place) {
    if (walk.Pass(*state.windows[place]) && state.IsComplete(place, now)) last_complete = place;
  }
  walk.Reach(kEndOfTime);
  v1::Reading reading;
  walk.DescribeSoFar(reading);
  if (last_complete.has_value()) DescribeWindow(state, *last_complete, number, now, reading);
  if (reading.has_labelled_share()) {
    *reading.mutable_time() = TimestampOf(state.book().newest_row_time());
  }
  return reading;
}

// `number` is its place in the settings.
v1::Challenger DescribeChallenger(const MonitorState& state, int number, Micros now) {
  const auto lead_in = [number](const auto& leads) {
    return number < leads.size() ? FromStored(leads[number]) : WindowBets();
  };
  RunningLead lead(lead_in(state.book().past_leads()));
  for (const auto& window : state.windows) {
    const WindowPhase phase = window->PhaseAt(now, state.rules);
    // Where waiting rows count as negative, a label does not add a row but moves one.
    const bool only_gains_rows =
        phase.closed && !window->lags() && !(phase.waiting && state.rules.unlabelled_as_negative);
    lead.Add(lead_in(window->stored().leads()), phase.final,
             phase.waiting ? window->counts().unlabelled() : 0, only_gains_rows);
  }
  const Delta delta = state.rules.delta;
  const auto [band, pairs] = lead.Guaranteed(delta);
  const WindowBets& all = lead.bets().all();

  v1::Challenger challenger;
  challenger.set_name(state.record.monitor().settings().challengers(number));
  if (all.pairs > 0) challenger.set_lead(all.Mean());
  *challenger.mutable_guaranteed() = LeadBound(band, delta, /*provisional=*/false);
  if (lead.bets().provisional()) {
    *challenger.mutable_provisional() =
        LeadBound(LeadBand(all, delta), delta, /*provisional=*/true);
  }
  challenger.set_pair_count(static_cast<int64_t>(pairs));
  challenger.set_verdict(band.lower > 0   ? v1::SWITCH_VERDICT_SWITCH
                         : band.upper < 0 ? v1::SWITCH_VERDICT_KEEP
                                          : v1::SWITCH_VERDICT_UNDECIDED);
  return challenger;
}

void DescribeStates(const MonitorState& state, Micros now, const TrackWalk& overall,
                    v1::Monitor& monitor) {
  const auto any = [&](bool (v1::Reading::*holds)() const) {
    return (monitor.overall().*holds)() ||
           std::any_of(monitor.segments().begin(), monitor.segments().end(), std::mem_fn(holds));
  };
  for (const auto& [applies, kind] :
       {std::pair{any(&v1::Reading::alarm), v1::MONITOR_STATE_ALARM},
        {!monitor.overall().alarm() && overall.LooksLow(), v1::MONITOR_STATE_SUSPECTED_FALL},
        {any(&v1::Reading::warning), v1::MONITOR_STATE_WARNING},
        {now >= StaleTime(state), v1::MONITOR_STATE_STALE_LABELS},
        {now >= SilentTime(state), v1::MONITOR_STATE_NO_RECENT_ROWS},
        {!overall.has_enough_data(), v1::MONITOR_STATE_TOO_LITTLE_DATA}}) {
    if (applies) monitor.add_states(kind);
  }
  if (monitor.states().empty()) monitor.add_states(v1::MONITOR_STATE_OK);
  monitor.set_state(monitor.states(0));
}

std::span<const double> ScoresOf(const google::protobuf::RepeatedField<double>& sketch) {
  return {sketch.data(), static_cast<size_t>(sketch.size())};
}

void DescribePooling(const MonitorState& state, Micros now, v1::Monitor& monitor) {
  constexpr int kPooledWindows = 200;
  PooledAuc pooled;
  WindowBets within;
  int count = 0;
  for (size_t place = state.windows.size(); place-- > 0 && count < kPooledWindows;) {
    const Window& window = *state.windows[place];
    const stored::Figures& figures = window.stored().tracks(0).figures();
    const stored::Counts& counts = figures.counts();
    if (window.PhaseAt(now, state.rules).waiting && 10 * counts.unlabelled() > RowsIn(counts)) {
      continue;
    }
    const int64_t assumed = state.rules.unlabelled_as_negative ? counts.unlabelled() : 0;
    pooled.Add(ScoresOf(window.stored().positive_sketch()), static_cast<double>(counts.positives()),
               /*positive=*/true);
    pooled.Add(ScoresOf(window.stored().negative_sketch()),
               static_cast<double>(counts.negatives() + assumed), /*positive=*/false);
    within += FromStored(figures.bets());
    ++count;
  }
  if (count < 2 || within.pairs < kEnoughMonitorPairs) return;
  if (const auto estimate = pooled.Estimate()) monitor.set_pooled_auc(*estimate);
  monitor.set_within_windows_auc(within.Mean());
  monitor.set_within_windows_pair_count(static_cast<int64_t>(within.pairs));
}

void CountWindowsAndRows(const MonitorState& state, Micros now, v1::Monitor& monitor) {
  const bool few_positives =
      monitor.overall().positive_count() <= monitor.overall().negative_count();
  for (const auto& window : state.windows) {
    if (window->lags()) monitor.set_lagging_window_count(monitor.lagging_window_count() + 1);
    const WindowPhase phase = window->PhaseAt(now, state.rules);
    if (!phase.closed && now >= (window->index() + 1) * state.rules.window) {
      monitor.set_held_window_count(monitor.held_window_count() + 1);
    }
    if (!phase.final || window->stored().tracks(0).figures().has_auc()) continue;
    const stored::Counts& counts = window->counts();
    monitor.set_unpaired_count(monitor.unpaired_count() +
                               (few_positives ? counts.positives() : counts.negatives()));
  }
  monitor.set_pending_count(state.WaitingRows(now));
  monitor.set_unmatched_count(state.UnmatchedRows());
  monitor.set_undelivered_count(state.book().outbox_size());
}

}  // namespace

v1::Monitor DescribeMonitor(const MonitorState& state, Micros now) {
  v1::Monitor monitor = state.record.monitor();
  TrackWalk overall(state, 0, now);
  *monitor.mutable_overall() = LatestReading(state, 0, now, overall);
  for (int number = 1; number < state.book().tracks_size(); ++number) {
    TrackWalk walk(state, number, now);
    *monitor.add_segments() = LatestReading(state, number, now, walk);
  }
  std::sort(monitor.mutable_segments()->pointer_begin(), monitor.mutable_segments()->pointer_end(),
            [](const v1::Reading* a, const v1::Reading* b) { return a->segment() < b->segment(); });
  for (int number = 0; number < state.rules.challengers; ++number) {
    *monitor.add_challengers() = DescribeChallenger(state, number, now);
  }
  DescribeStates(state, now, overall, monitor);
  DescribePooling(state, now, monitor);
  CountWindowsAndRows(state, now, monitor);
  ExplainMonitor(state.rules, AucBand(overall.final_bets(), state.rules.delta), monitor);
  return monitor;
}

Micros NextChangeByTheClock(const MonitorState& state, Micros now) {
  Micros next = kEndOfTime;
  const auto consider = [&](Micros time) { next = time > now ? std::min(next, time) : next; };
  const MonitorRules& rules = state.rules;
  consider(StaleTime(state));
  consider(SilentTime(state));
  for (const auto& window : state.windows) {
    consider((window->index() + 1) * rules.window);
    consider(window->CloseTime(rules));
    consider(window->stored().last_score_arrival() + rules.hold);
    if (window->counts().unlabelled() > 0) consider(window->WaitEnd(rules));
  }
  if (!state.windows.empty()) {
    consider(state.windows.back()->stored().last_score_arrival() + rules.wait);
  }
  return next;
}

}  // namespace rankbound::server

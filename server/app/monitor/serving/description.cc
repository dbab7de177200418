#include "server/app/monitor/serving/description.h"

#include <algorithm>

#include "core/monitor/running_evidence.h"
#include "core/monitor/score_sketch.h"
#include "server/app/monitor/serving/causes.h"
#include "server/app/monitor/serving/challenger.h"
#include "server/app/monitor/serving/track_reading.h"
#include "server/app/monitor/serving/wording.h"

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
v1::Reading LatestReading(const MonitorState& state, Micros now, TrackWalk& walk) {
  std::optional<size_t> last_complete;
  for (size_t place = 0; place < state.windows.size(); ++place) {
    if (walk.Pass(*state.windows[place]) && state.IsComplete(place, now)) last_complete = place;
  }
  walk.Reach(kEndOfTime);
  v1::Reading reading = ReadingSoFar(walk);
  if (last_complete.has_value()) DescribeWindow(walk, *last_complete, reading);
  if (reading.has_labelled_share()) {
    *reading.mutable_time() = TimestampOf(state.book().newest_row_time());
  }
  return reading;
}

// The states that are about the whole stream.
void AddStreamCauses(const MonitorState& state, Micros now, const TrackEvidence& overall,
                     v1::Monitor& monitor) {
  const auto add = [&monitor](v1::MonitorState kind) -> v1::StateCause& {
    monitor.add_causes()->set_state(kind);
    return *monitor.mutable_causes()->rbegin();
  };
  if (now >= StaleTime(state)) add(v1::MONITOR_STATE_STALE_LABELS);
  if (now >= SilentTime(state)) add(v1::MONITOR_STATE_NO_RECENT_ROWS);
  if (!overall.recent.has_enough_labels()) {
    add(v1::MONITOR_STATE_TOO_LITTLE_DATA);
  } else if (overall.awaits_its_floor()) {
    add(v1::MONITOR_STATE_TOO_LITTLE_DATA).set_figure("floor");
  }
}

std::span<const double> ScoresOf(const google::protobuf::RepeatedField<double>& sketch) {
  return {sketch.data(), static_cast<size_t>(sketch.size())};
}

void DescribePooling(const MonitorState& state, Micros now, v1::Monitor& monitor) {
  constexpr int kPooledWindows = 200;
  PooledAuc pooled;
  WindowBets within;
  int count = 0;
  uint32_t version = 0;
  for (size_t place = state.windows.size(); place-- > 0 && count < kPooledWindows;) {
    const Window& window = *state.windows[place];
    const stored::Figures& figures = window.stored().tracks(0).figures();
    const stored::Counts& counts = figures.counts();
    if (window.PhaseAt(now, state.rules).waiting && 10 * counts.unlabelled() > RowsIn(counts)) {
      continue;
    }
    // Scores of different versions are not on one scale.
    const auto versions = std::ranges::count_if(window.stored().tracks(), [&](const auto& track) {
      return state.book().tracks(static_cast<int>(track.number())).is_version();
    });
    if (count == 0) version = window.main_version();
    if (versions > 1 || window.main_version() != version) break;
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
    if (state.NeedsFigures(*window, now))
      monitor.set_lagging_window_count(monitor.lagging_window_count() + 1);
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
  StreamFindings findings;
  TrackWalk overall(state, 0, now, findings);
  *monitor.mutable_overall() = LatestReading(state, now, overall);
  monitor.mutable_settings()->set_floor(monitor.settings().floor_from_stream()
                                            ? monitor.overall().floor()
                                            : monitor.settings().floor());
  AddCausesOf(monitor.overall(), overall.evidence().alarm.fired, monitor);
  for (int number = 1; number < state.book().tracks_size(); ++number) {
    TrackWalk walk(state, number, now, findings);
    v1::Reading& reading = state.book().tracks(number).is_version() ? *monitor.add_versions()
                                                                    : *monitor.add_segments();
    reading = LatestReading(state, now, walk);
    AddCausesOf(reading, walk.evidence().alarm.fired, monitor);
  }
  const auto by_name = [](const v1::Reading* a, const v1::Reading* b) {
    return std::tie(a->segment(), a->version()) < std::tie(b->segment(), b->version());
  };
  for (auto* readings : {monitor.mutable_segments(), monitor.mutable_versions()})
    std::sort(readings->pointer_begin(), readings->pointer_end(), by_name);
  for (const std::string& name : monitor.settings().challengers())
    *monitor.add_challengers() = DescribeChallenger(name, monitor.overall(), state, findings, now);

  AddStreamCauses(state, now, overall.evidence(), monitor);
  SettleStates(state.book(), now, monitor);
  DescribePooling(state, now, monitor);
  CountWindowsAndRows(state, now, monitor);
  ExplainMonitor(state.rules, AucBand(overall.evidence().bets.final(), state.rules.delta), monitor);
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
    consider(window->ProfileDueTime(rules));
    consider(window->stored().last_score_arrival() + kWaitForTheRest);
    if (window->counts().unlabelled() > 0) consider(window->WaitEnd(rules));
  }
  if (!state.windows.empty()) {
    consider(state.windows.back()->stored().last_score_arrival() + rules.wait);
  }
  return next;
}

}  // namespace rankbound::server

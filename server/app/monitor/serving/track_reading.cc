#include "server/app/monitor/serving/track_reading.h"

#include "server/app/monitor/stored_forms.h"

namespace rankbound::server {
namespace {

// The classes as a reading shows them.
stored::Counts ShownCounts(stored::Counts counts, const MonitorRules& rules) {
  if (rules.unlabelled_as_negative) {
    counts.set_negatives(counts.negatives() + counts.unlabelled());
    counts.clear_unlabelled();
  }
  return counts;
}

double LabelledShare(const stored::Counts& counts, int64_t others) {
  return static_cast<double>(counts.positives() + counts.negatives()) /
         static_cast<double>(RowsIn(counts) + others);
}

void DescribeShift(const ShiftWatch::Shift& shift, v1::ScoreShift& message) {
  constexpr const char* kFigures[] = {"share_above", "share_flagged", "missing_scores"};
  message.set_figure(kFigures[static_cast<int>(shift.level.kind)]);
  if (shift.level.kind != ShiftWatch::Level::Kind::kMissing) message.set_score(shift.level.score);
  message.set_reference_share(shift.level.share);
  message.set_share(shift.share);
  *message.mutable_time() = TimestampOf(shift.time);
}

// Whether it has gone two whole windows without a row, so that nothing is suspected of it.
bool IsIdle(const TrackWalk& walk) {
  return walk.number() > 0 && walk.tally().whole_windows_missed >= 2;
}

void DescribeTrackAlarms(const TrackWalk& walk, v1::Reading& reading) {
  const TrackEvidence& evidence = walk.evidence();
  const MonitorState& state = walk.state();
  const auto show = [&reading](const Alarm& alarm) {
    if (!alarm.fired ||
        (reading.alarm() && MicrosOfTimestamp(reading.alarm_time()) <= *alarm.fired))
      return;
    reading.set_alarm(true);
    *reading.mutable_alarm_time() = TimestampOf(*alarm.fired);
    reading.set_alarm_provisional(alarm.provisional);
  };
  show(evidence.alarm);
  reading.set_auc_alarm(evidence.alarm.fired.has_value());
  reading.set_warning(evidence.warning.fired.has_value());
  for (size_t number = 0; number < evidence.limits.size(); ++number) {
    const FigureLimit& limit = state.rules.limits[number];
    const Alarm& alarm = evidence.limits[number].alarm();
    v1::LimitReading& own = *reading.add_limits();
    own.set_figure(std::string(limit.id()));
    own.set_limit(limit.value);
    own.set_is_ceiling(limit.is_ceiling);
    if (const auto recent = evidence.limits[number].recent()) own.set_recent_value(*recent);
    own.set_alarm(alarm.fired.has_value());
    own.set_awaits_recovery(evidence.limits[number].awaits_recovery() && !alarm.fired &&
                            !IsIdle(walk));
    if (alarm.fired) *own.mutable_alarm_time() = TimestampOf(*alarm.fired);
    show(alarm);
  }
  reading.set_has_reference(walk.shift().has_reference());
  if (walk.shift().fired && state.rules.shift_size > 0)
    DescribeShift(*walk.shift().fired, *reading.mutable_score_shift());
  const bool restarted_since = !walk.track().restarts().empty() &&
                               *walk.track().restarts().rbegin() >= walk.tally().next_window;
  const bool is_on = reading.alarm() || reading.has_score_shift();
  reading.set_acknowledged(is_on && walk.track().acknowledged() && !restarted_since);
  reading.set_restarted(is_on && restarted_since);
  reading.set_suspected_fall(!IsIdle(walk) &&
                             evidence.SuspectsAFall(state.DeltaOfTrack(walk.number())));
}

}  // namespace

v1::Reading ReadingSoFar(const TrackWalk& walk) {
  const TrackEvidence& evidence = walk.evidence();
  const TrackWalk::Tally& tally = walk.tally();
  const MonitorState& state = walk.state();
  v1::Reading reading;
  const Delta delta = state.DeltaOfTrack(walk.number());
  const Interval band = AucBand(evidence.bets.all(), delta);
  *(walk.track().is_version() ? reading.mutable_version() : reading.mutable_segment()) =
      walk.track().segment();
  if (evidence.bets.all().pairs > 0) reading.set_auc(evidence.bets.all().Mean());
  reading.set_lower(band.lower);
  reading.set_upper(band.upper);
  reading.set_provisional(evidence.bets.provisional());
  reading.set_floor(evidence.floor());
  if (evidence.levels.floor_from_stream && evidence.own_floor.floor)
    *reading.mutable_floor_taken_time() = TimestampOf(evidence.own_floor.taken_time);
  DescribeTrackAlarms(walk, reading);
  reading.set_selective_labels(evidence.selective_labels && !IsIdle(walk));
  reading.set_selective_so_far(evidence.selective_so_far);
  const Micros rows_end = (tally.newest_with_rows.value_or(-1) + 1) * state.rules.window;
  if (tally.newest_with_rows) *reading.mutable_newest_window_end() = TimestampOf(rows_end);
  reading.set_silent(IsIdle(walk) &&
                     state.book().newest_row_time() > rows_end + state.rules.silence);
  const std::set<int64_t>& partial = walk.findings().partial;
  reading.set_partial_window_count(
      std::distance(partial.begin(), partial.lower_bound(tally.next_window)));

  const stored::Counts shown = ShownCounts(tally.counts, state.rules);
  reading.set_positive_count(shown.positives());
  reading.set_negative_count(shown.negatives());
  reading.set_unlabelled_count(shown.unlabelled());
  reading.set_missing_score_count(shown.missing_scores());
  const int64_t others = tally.waiting + (walk.number() == 0 ? state.book().late_scores() : 0);
  if (RowsIn(shown) + others > 0) reading.set_labelled_share(LabelledShare(shown, others));

  const RecentWindows::Span recent = evidence.recent.Shown();
  if (recent.bets.pairs == 0) return reading;
  const Interval interval = AucBand(recent.bets, delta);
  reading.set_recent_auc(recent.bets.Mean());
  reading.set_recent_lower(interval.lower);
  reading.set_recent_upper(interval.upper);
  *reading.mutable_recent_start() = TimestampOf(recent.first_index * state.rules.window);
  *reading.mutable_recent_end() = TimestampOf(recent.newest_row_time);
  reading.set_recent_provisional(recent.provisional);
  return reading;
}

void DescribeWindow(const TrackWalk& walk, size_t place, v1::Reading& reading) {
  const MonitorState& state = walk.state();
  const MonitorRules& rules = state.rules;
  const Window& window = *state.windows[place];
  const stored::WindowTrack& track = *window.Find(walk.number());
  const WindowPhase phase = window.PhaseAt(walk.now(), rules);
  const int64_t waiting = phase.waiting ? track.counts().unlabelled() : 0;
  stored::Counts counts = track.counts();
  counts.set_unlabelled(counts.unlabelled() - waiting);
  counts = ShownCounts(counts, rules);

  *reading.mutable_window_start() = TimestampOf(window.index() * rules.window);
  reading.set_window_final(phase.final);
  reading.set_window_complete(state.IsComplete(place, walk.now()));
  reading.set_window_positive_count(counts.positives());
  reading.set_window_negative_count(counts.negatives());
  reading.set_window_pending_count(waiting);
  reading.set_window_waiting(10 * waiting > RowsIn(track.counts()));
  if (waiting > 0) *reading.mutable_window_wait_end() = TimestampOf(window.WaitEnd(rules));
  reading.set_window_missing_score_count(counts.missing_scores());
  if (RowsIn(counts) + waiting > 0)
    reading.set_window_labelled_share(LabelledShare(counts, waiting));

  const stored::Figures& figures = track.figures();
  if (const auto& profile = figures.profile(); rules.threshold && profile.rows() > 0)
    reading.set_window_share_flagged(1.0 * profile.flagged() / profile.rows());
  const bool is_selective = walk.tally().selective.contains(window.index());
  reading.set_window_selective(is_selective);
  if (!figures.has_auc()) return;
  reading.set_window_auc(figures.auc());
  if (!is_selective) {
    reading.set_window_lower(figures.lower());
    reading.set_window_upper(figures.upper());
    reading.set_window_method(figures.method());
  }
  if (!is_selective && (waiting == 0 || window.lags())) return;
  const std::optional<UnfinishedWindow> unfinished = UnfinishedIn(figures);
  reading.set_window_auc_at_least(unfinished ? unfinished->auc.lower : figures.auc());
  reading.set_window_auc_at_most(unfinished ? unfinished->auc.upper : figures.auc());
}

}  // namespace rankbound::server

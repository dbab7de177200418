#include "core/monitor/track_evidence.h"

#include <cmath>

namespace rankbound {
namespace {

void JudgeWholeWindow(const WindowEvidence& window, bool is_selective, TrackEvidence& track) {
  const Alarm::Window judged{window.phase.final, window.newest_row_time};
  // Missing labels that may yet come, or that follow the score, are taken at their worst.
  const bool is_uncertain = window.unfinished && (window.may_get_labels || is_selective);
  const double budget = track.levels.budget;
  // A positive then feeds a version's alarms too, so each of its alarms gets less of it.
  const double share = window.has_versions ? 0.5 : 1;
  for (Alarm* alarm : {&track.alarm, &track.warning}) {
    if (alarm->level == 0 || alarm->fired) continue;
    FallEvidence evidence = is_uncertain ? FallEvidence::AtLeast(*window.unfinished, alarm->level)
                                         : FallEvidence::Of(window.bets, alarm->level);
    evidence.pairs *= share;
    alarm->Judge(judged, evidence, budget);
  }
  // Without its scores, nothing limits what a window's labels can undo.
  LimitSums unread;
  unread.at_least.fill(-HUGE_VAL);
  for (size_t limit = 0; limit < track.limits.size(); ++limit) {
    const LimitSums& sums = limit < window.limits.size() ? window.limits[limit] : unread;
    track.limits[limit].Judge(judged, sums, is_uncertain, share * track.last_positives, budget);
    if (!is_uncertain || (10 * window.unlabelled <= window.rows && !is_selective))
      track.limits[limit].AddToRecent(sums);
  }
  track.last_positives = static_cast<double>(window.positives);
}

}  // namespace

bool TrackEvidence::Add(const WindowEvidence& window) {
  const bool is_selective =
      window.tilts && (labels.FindsSelective(*window.tilts) || window.is_selective_among_all_rows);
  if (window.may_get_labels || !window.phase.closed) {
    selective_so_far |= is_selective;
  } else if (window.rows > 0) {
    selective_labels = is_selective;
  }
  const WindowBets valid =
      is_selective ? window.unfinished.value_or(UnfinishedWindow()).LeastBets(window.bets)
                   : window.bets;
  recent.Add({window.index, window.newest_row_time, valid, window.is_whole}, window.phase.final,
             window.may_get_labels ? window.unlabelled : 0);
  if (awaits_recovery && window.is_whole && valid.pairs > 0)
    awaits_recovery = is_selective || recent.Shown().bets.Mean() < floor();
  if (window.was_judged_before) return is_selective;

  bets.Add(valid, window.phase.final);
  if (window.is_whole) JudgeWholeWindow(window, is_selective, *this);
  if (awaits_its_floor() && window.is_whole && !bets.provisional() && !is_selective) {
    own_floor.Add(valid, window.newest_row_time);
    alarm.MoveTo(floor());
  }
  return is_selective;
}

void TrackEvidence::MoveTo(const Levels& new_levels) {
  levels = new_levels;
  alarm.MoveTo(floor());
  warning.MoveTo(levels.warning);
}

void TrackEvidence::Restart() {
  awaits_recovery |= alarm.fired.has_value();
  alarm.Restart();
  warning.Restart();
  for (LimitWatch& limit : limits) limit.Restart();
}

}  // namespace rankbound

#include "server/app/monitor/track_walk.h"

#include <algorithm>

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

Alarm AlarmFrom(const stored::Detector& stored) {
  Alarm alarm = {.level = stored.level()};
  auto& sums = alarm.detector.sums;
  std::copy_n(stored.sums().begin(), std::min<size_t>(stored.sums_size(), sums.size()),
              sums.begin());
  if (stored.has_fired_time()) alarm.fired = stored.fired_time();
  return alarm;
}

stored::Detector SaveAlarm(const Alarm& alarm) {
  stored::Detector stored;
  stored.mutable_sums()->Add(alarm.detector.sums.begin(), alarm.detector.sums.end());
  if (alarm.fired.has_value()) stored.set_fired_time(*alarm.fired);
  stored.set_level(alarm.level);
  return stored;
}

}  // namespace

TrackWalk::TrackWalk(const MonitorState& state, uint32_t number, Micros now)
    : state_(state),
      track_(state.book().tracks(static_cast<int>(number))),
      number_(number),
      now_(now),
      next_window_(track_.past().next_window()),
      levels_(&LevelsAt(state.book(), next_window_)),
      counts_(track_.past().counts()),
      bets_(FromStored(track_.past().bets())),
      alarm_(AlarmFrom(track_.past().alarm())),
      warning_(AlarmFrom(track_.past().warning())) {}

stored::Progress TrackWalk::Save() const {
  stored::Progress progress;
  progress.set_next_window(next_window_);
  *progress.mutable_counts() = counts_;
  progress.mutable_counts()->set_unlabelled(counts_.unlabelled() + waiting_);
  *progress.mutable_bets() = ToStored(bets_.all());
  *progress.mutable_alarm() = SaveAlarm(alarm_);
  *progress.mutable_warning() = SaveAlarm(warning_);
  return progress;
}

void TrackWalk::Reach(int64_t index) {
  const auto is_crossed = [&](int64_t from) { return next_window_ <= from && from <= index; };
  for (const stored::Levels& levels : state_.book().levels()) {
    if (!is_crossed(levels.first_window())) continue;
    levels_ = &levels;
    alarm_.MoveTo(levels.floor());
    warning_.MoveTo(levels.warning_level());
  }
  if (std::any_of(track_.restarts().begin(), track_.restarts().end(), is_crossed)) {
    alarm_.Restart();
    warning_.Restart();
  }
  next_window_ = index + 1;
}

bool TrackWalk::Pass(const Window& window) {
  Reach(window.index());
  const Window::Track* track = window.Find(number_);
  if (track == nullptr) return false;
  const WindowPhase phase = window.PhaseAt(now_, state_.rules);
  const stored::Figures& figures = track->stored->figures();
  const int64_t waiting = phase.waiting ? track->stored->counts().unlabelled() : 0;
  AddCounts(track->stored->counts(), counts_);
  counts_.set_unlabelled(counts_.unlabelled() - waiting);
  waiting_ += waiting;

  // Figures that lag may have found rows unlabelled whose labels have come since.
  const bool unfinished = phase.waiting || window.lags();
  const WindowBets bets = FromStored(figures.bets());
  recent_.Add({window.index(), window.stored().newest_row_time(), bets}, phase.final,
              unfinished ? figures.counts().unlabelled() : 0);
  if (window.index() < state_.book().first_judged_window()) return true;
  bets_.Add(bets, phase.final);
  const auto evidence = unfinished ? &Window::Against::at_least : &Window::Against::as_it_is;
  const Alarm::Window judged{phase, window.stored().looks(), window.stored().newest_row_time()};
  alarm_.Judge(judged, track->floor.*evidence, levels_->budget());
  warning_.Judge(judged, track->warning_level.*evidence, levels_->budget());
  return true;
}

void TrackWalk::DescribeSoFar(v1::Reading& reading) const {
  const Delta delta = state_.rules.DeltaOfTrack(number_);
  const Interval band = AucBand(bets_.all(), delta);
  reading.set_segment(track_.segment());
  if (bets_.all().pairs > 0) reading.set_auc(bets_.all().Mean());
  reading.set_lower(band.lower);
  reading.set_upper(band.upper);
  reading.set_provisional(bets_.provisional());
  reading.set_floor(levels_->floor());

  reading.set_alarm(alarm_.fired.has_value());
  if (alarm_.fired.has_value()) *reading.mutable_alarm_time() = TimestampOf(*alarm_.fired);
  reading.set_alarm_provisional(alarm_.provisional);
  const bool restarted_since =
      !track_.restarts().empty() && *track_.restarts().rbegin() >= next_window_;
  reading.set_acknowledged(reading.alarm() && track_.acknowledged() && !restarted_since);
  reading.set_warning(warning_.fired.has_value());

  const stored::Counts shown = ShownCounts(counts_, state_.rules);
  reading.set_positive_count(shown.positives());
  reading.set_negative_count(shown.negatives());
  reading.set_unlabelled_count(shown.unlabelled());
  const int64_t others = waiting_ + (number_ == 0 ? state_.book().late_scores() : 0);
  if (RowsIn(shown) + others > 0) reading.set_labelled_share(LabelledShare(shown, others));

  const RecentWindows::Span recent = recent_.Shown();
  if (recent.bets.pairs == 0) return;
  const Interval interval = AucBand(recent.bets, delta);
  reading.set_recent_auc(recent.bets.Mean());
  reading.set_recent_lower(interval.lower);
  reading.set_recent_upper(interval.upper);
  *reading.mutable_recent_start() = TimestampOf(recent.first_index * state_.rules.window);
  *reading.mutable_recent_end() = TimestampOf(recent.newest_row_time);
  reading.set_recent_provisional(recent.provisional);
}

void FoldIntoPast(std::span<const std::shared_ptr<const Window>> expired, Micros now,
                  MonitorState& state) {
  stored::Book& book = state.book();
  const int64_t next = expired.back()->index() + 1;
  for (int number = 0; number < book.tracks_size(); ++number) {
    TrackWalk walk(state, number, now);
    for (const auto& window : expired) walk.Pass(*window);
    stored::BookTrack& track = *book.mutable_tracks(number);
    *track.mutable_past() = walk.Save();
    auto& restarts = *track.mutable_restarts();
    restarts.erase(restarts.begin(), std::lower_bound(restarts.begin(), restarts.end(), next));
  }
  for (const auto& window : expired) {
    for (int challenger = 0; challenger < window->stored().leads_size(); ++challenger) {
      if (challenger == book.past_leads_size()) book.add_past_leads();
      WindowBets bets = FromStored(book.past_leads(challenger));
      *book.mutable_past_leads(challenger) =
          ToStored(bets += FromStored(window->stored().leads(challenger)));
    }
  }
  book.set_first_window_with_rows(std::max(book.first_window_with_rows(), next));
}

void DescribeWindow(const MonitorState& state, size_t place, uint32_t number, Micros now,
                    v1::Reading& reading) {
  const Window& window = *state.windows[place];
  const stored::WindowTrack& track = *window.Find(number)->stored;
  const WindowPhase phase = window.PhaseAt(now, state.rules);
  const int64_t waiting = phase.waiting ? track.counts().unlabelled() : 0;
  stored::Counts counts = track.counts();
  counts.set_unlabelled(counts.unlabelled() - waiting);
  counts = ShownCounts(counts, state.rules);
  *reading.mutable_window_start() = TimestampOf(window.index() * state.rules.window);
  reading.set_window_final(phase.final);
  reading.set_window_complete(state.IsComplete(place, now));
  reading.set_window_positive_count(counts.positives());
  reading.set_window_negative_count(counts.negatives());
  reading.set_window_pending_count(waiting);
  if (RowsIn(counts) + waiting > 0)
    reading.set_window_labelled_share(LabelledShare(counts, waiting));

  const stored::Figures& figures = track.figures();
  if (!figures.has_auc()) return;
  reading.set_window_auc(figures.auc());
  reading.set_window_lower(figures.lower());
  reading.set_window_upper(figures.upper());
  reading.set_window_method(figures.method());
  if (waiting == 0 || window.lags()) return;
  reading.set_window_auc_at_least(figures.lowest_auc());
  reading.set_window_auc_at_most(figures.has_highest_auc() ? figures.highest_auc() : 1);
}

}  // namespace rankbound::server

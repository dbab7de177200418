#include "server/app/monitor/track_walk.h"

#include <algorithm>

#include "core/table/spellings.h"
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

// Of the times of its rows, or 0 if that is not known.
Micros SpanOfRows(const Window* window) {
  if (window == nullptr || !window->stored().has_oldest_row_time()) return 0;
  return window->stored().newest_row_time() - window->stored().oldest_row_time();
}

// Scores have a daily cycle, so the hours of a day on which the stream began or broke off are no
// sample of a day. A stream that has rows in the same few hours every day has whole windows.
bool IsPartOfADay(const Window& window, const MonitorState& state) {
  const Micros span = SpanOfRows(&window);
  if (state.rules.window < kDay || RowsIn(window.counts()) < 50 || span < kDay / 48 ||
      span > kDay * 85 / 100) {
    return false;
  }
  const Window* before = state.FindWindow(window.index() - 1);
  const Window* after = state.FindWindow(window.index() + 1);
  const Micros to_the_end =
      (window.index() + 1) * state.rules.window - window.stored().newest_row_time();
  return std::max(SpanOfRows(before), SpanOfRows(after)) >= kDay * 9 / 10 ||
         (before == nullptr && after != nullptr && to_the_end < kDay / 48 &&
          state.book().tracks(0).past().next_window() == 0 && after == state.windows.back().get());
}

void DescribeShift(const ShiftWatch::Shift& shift, v1::ScoreShift& message) {
  constexpr const char* kFigures[] = {"share_above", "share_flagged", "missing_scores"};
  message.set_figure(kFigures[static_cast<int>(shift.level.kind)]);
  if (shift.level.kind != ShiftWatch::Level::Kind::kMissing) message.set_score(shift.level.score);
  message.set_reference_share(shift.level.share);
  message.set_share(shift.share);
  *message.mutable_time() = TimestampOf(shift.time);
}

}  // namespace

TrackWalk::TrackWalk(const MonitorState& state, uint32_t number, Micros now,
                     StreamFindings& findings)
    : state_(state),
      track_(state.book().tracks(static_cast<int>(number))),
      number_(number),
      now_(now),
      findings_(findings),
      next_window_(track_.past().next_window()),
      levels_(&LevelsAt(state.book(), next_window_)),
      counts_(track_.past().counts()),
      bets_(FromStored(track_.past().bets())),
      own_floor_{FromStored(track_.past().floor_bets()), {}, track_.past().own_floor_time()},
      alarm_(FromStored(track_.past().alarm())),
      warning_(FromStored(track_.past().warning())),
      awaits_recovery_(track_.past().awaits_recovery()),
      last_positives_(std::max(1.0, track_.past().last_positives())),
      shift_(FromStored(track_.past().shift())),
      labels_{FromStored(track_.past().tilts())},
      selective_labels_(track_.past().selective_labels()) {
  const stored::Progress& past = track_.past();
  if (past.has_own_floor()) own_floor_.floor = past.own_floor();
  for (int limit = 0; limit < std::ssize(state.rules.limits); ++limit) {
    const stored::Detector& detector =
        limit < past.limits_size() ? past.limits(limit) : stored::Detector::default_instance();
    limits_.emplace_back(state.rules.limits[limit], FromStored(detector),
                         detector.awaits_recovery());
  }
  if (past.has_shift()) return;
  // A reference table is about the version with which the stream began.
  if (track_.is_version() && (state.windows.empty() || state.windows[0]->main_version() != number))
    return;
  const std::string segment = CanonicalValue(track_.is_version() ? "" : track_.segment());
  for (const stored::Reference& reference : state.book().references()) {
    if (CanonicalValue(reference.segment()) == segment)
      shift_.TakeReference(std::array{FromStored(reference.profile())}, ShiftTerms());
  }
}

stored::Progress TrackWalk::Save() const {
  stored::Progress progress;
  progress.set_next_window(next_window_);
  *progress.mutable_counts() = counts_;
  progress.mutable_counts()->set_unlabelled(counts_.unlabelled() + waiting_);
  *progress.mutable_bets() = ToStored(bets_.all());
  *progress.mutable_alarm() = ToStored(alarm_);
  *progress.mutable_warning() = ToStored(warning_);
  progress.set_awaits_recovery(awaits_recovery_);
  if (own_floor_.floor) progress.set_own_floor(*own_floor_.floor);
  progress.set_own_floor_time(own_floor_.taken_time);
  if (awaits_its_floor()) *progress.mutable_floor_bets() = ToStored(own_floor_.first);
  for (const LimitWatch& limit : limits_) {
    (*progress.add_limits() = ToStored(limit.alarm())).set_awaits_recovery(limit.awaits_recovery());
  }
  progress.set_last_positives(last_positives_);
  *progress.mutable_shift() = ToStored(shift_);
  *progress.mutable_tilts() = ToStored(labels_.pooled);
  progress.set_selective_labels(selective_labels_);
  return progress;
}

double TrackWalk::Floor() const {
  return levels_->floor_from_stream() ? own_floor_.floor.value_or(levels_->floor())
                                      : levels_->floor();
}

// Every track that there may ever be has its share of the budget.
ShiftWatch::Terms TrackWalk::ShiftTerms() const {
  constexpr double kWindowsToAFalseAlarm = 10'000;
  const MonitorRules& rules = state_.rules;
  const double tracks = number_ == 0 ? 2 : 2 * (rules.max_segments + kMostVersions);
  return {rules.shift_size, kWindowsToAFalseAlarm * tracks, rules.threshold};
}

void TrackWalk::Restart() {
  awaits_recovery_ |= alarm_.fired.has_value();
  alarm_.Restart();
  warning_.Restart();
  for (LimitWatch& limit : limits_) limit.Restart();
  shift_.Restart();
}

void TrackWalk::Reach(int64_t index) {
  const auto is_crossed = [&](int64_t from) { return next_window_ <= from && from <= index; };
  for (const stored::Levels& levels : state_.book().levels()) {
    if (!is_crossed(levels.first_window())) continue;
    levels_ = &levels;
    alarm_.MoveTo(Floor());
    warning_.MoveTo(levels.warning_level());
  }
  if (std::ranges::any_of(track_.restarts(), is_crossed)) Restart();
  if (std::ranges::any_of(state_.book().reference_starts(), is_crossed)) shift_ = {};
  next_window_ = index + 1;
}

bool TrackWalk::IsWhole(const Window& window, const WindowPhase& phase) {
  if (!phase.closed) return false;
  if (number_ == 0 &&
      (IsPartOfADay(window, state_) ||
       (now_ < window.stored().last_score_arrival() + kWaitForTheRest &&
        shift_.LooksCut(FromStored(window.stored().tracks(0).figures().profile()))))) {
    findings_.partial.insert(window.index());
  }
  return !findings_.partial.contains(window.index());
}

bool TrackWalk::FindsSelective(const Window& window, const stored::Figures& figures) {
  if (figures.tilts().empty()) return false;
  const bool is_selective = labels_.FindsSelective(FromStored(figures.tilts())) ||
                            findings_.selective.contains(window.index());
  if (is_selective) selective_.insert(window.index());
  if (is_selective && number_ == 0) findings_.selective.insert(window.index());
  return is_selective;
}

void TrackWalk::WatchScores(const Window& window, const stored::WindowTrack& track) {
  const MonitorRules& rules = state_.rules;
  const stored::Window& stored = window.stored();
  // A profile that lacks a few late rows still serves.
  if (rules.shift_size == 0 || 2 * stored.profiled_rows() < stored.paged_rows() ||
      (!track.figures().has_profile() && RowsIn(track.counts()) > 0)) {
    return;
  }
  ScoreProfile profile = FromStored(track.figures().profile());
  // The profile may hold only one version's rows, and one row of each subject.
  const int64_t scored = RowsIn(track.counts());
  const int64_t missing = track.counts().missing_scores();
  profile.missing = scored > 0 ? missing * profile.rows / scored : missing;
  shift_.Add(profile, window.index() * rules.window, (window.index() + 1) * rules.window,
             stored.newest_row_time(), ShiftTerms());
}

void TrackWalk::Judge(const Window& window, const stored::Figures& figures, bool is_final,
                      bool is_uncertain) {
  const Alarm::Window judged{is_final, window.stored().newest_row_time()};
  const std::optional<UnfinishedWindow> unfinished =
      is_uncertain ? UnfinishedIn(figures) : std::nullopt;
  const double budget = levels_->budget();
  // A positive then feeds a version's alarms too, so each of its alarms gets less of it.
  const double share = window.stored().has_versions() ? 0.5 : 1;
  for (Alarm* alarm : {&alarm_, &warning_}) {
    if (alarm->level == 0 || alarm->fired) continue;
    FallEvidence evidence = unfinished ? FallEvidence::AtLeast(*unfinished, alarm->level)
                                       : FallEvidence::Of(FromStored(figures.bets()), alarm->level);
    evidence.pairs *= share;
    alarm->Judge(judged, evidence, budget);
  }
  for (size_t limit = 0; limit < limits_.size(); ++limit) {
    LimitSums sums = LimitSumsIn(figures, limit);
    // Its scores have not been read, so nothing limits what its labels can undo.
    if (figures.limit_sums().empty()) sums.at_least.fill(-HUGE_VAL);
    limits_[limit].Judge(judged, sums, unfinished.has_value(), share * last_positives_, budget);
    if (!unfinished || (10 * figures.counts().unlabelled() <= RowsIn(figures.counts()) &&
                        !selective_.contains(window.index()))) {
      limits_[limit].AddToRecent(sums);
    }
  }
  last_positives_ = static_cast<double>(figures.counts().positives());
}

bool TrackWalk::Pass(const Window& window) {
  Reach(window.index());
  const WindowPhase phase = window.PhaseAt(now_, state_.rules);
  const bool is_whole = IsWhole(window, phase);
  const stored::WindowTrack* track = window.Find(number_);
  whole_windows_missed_ = track != nullptr ? 0 : whole_windows_missed_ + is_whole;
  if (track == nullptr) return false;
  newest_with_rows_ = window.index();
  const stored::Figures& figures = track->figures();

  const int64_t waiting = phase.waiting ? track->counts().unlabelled() : 0;
  AddCounts(track->counts(), counts_);
  counts_.set_unlabelled(counts_.unlabelled() - waiting);
  waiting_ += waiting;

  // Figures that lag may have found rows unlabelled whose labels have come since.
  const bool may_get_labels = phase.waiting || window.lags();
  const bool is_selective = FindsSelective(window, figures);
  if (may_get_labels || !phase.closed) {
    selective_so_far_ |= is_selective;
  } else if (RowsIn(figures.counts()) > 0) {
    selective_labels_ = is_selective;
  }
  WindowBets bets = FromStored(figures.bets());
  if (is_selective) bets = UnfinishedIn(figures).value_or(UnfinishedWindow()).LeastBets(bets);
  recent_.Add({window.index(), window.stored().newest_row_time(), bets, is_whole}, phase.final,
              may_get_labels ? figures.counts().unlabelled() : 0);
  if (awaits_recovery_ && is_whole && bets.pairs > 0)
    awaits_recovery_ = is_selective || recent_.Shown().bets.Mean() < Floor();
  if (window.index() < state_.book().first_judged_window()) return true;

  bets_.Add(bets, phase.final);
  if (is_whole) {
    Judge(window, figures, phase.final, may_get_labels || is_selective);
    WatchScores(window, *track);
  }
  if (awaits_its_floor() && is_whole && !bets_.provisional() && !is_selective) {
    own_floor_.Add(bets, window.stored().newest_row_time());
    alarm_.MoveTo(Floor());
  }
  return true;
}

void TrackWalk::DescribeAlarms(v1::Reading& reading) const {
  const auto show = [&reading](const Alarm& alarm) {
    if (!alarm.fired ||
        (reading.alarm() && MicrosOfTimestamp(reading.alarm_time()) <= *alarm.fired))
      return;
    reading.set_alarm(true);
    *reading.mutable_alarm_time() = TimestampOf(*alarm.fired);
    reading.set_alarm_provisional(alarm.provisional);
  };
  show(alarm_);
  reading.set_auc_alarm(alarm_.fired.has_value());
  reading.set_warning(warning_.fired.has_value());
  for (size_t number = 0; number < limits_.size(); ++number) {
    const FigureLimit& limit = state_.rules.limits[number];
    const Alarm& alarm = limits_[number].alarm();
    v1::LimitReading& own = *reading.add_limits();
    own.set_figure(std::string(limit.id()));
    own.set_limit(limit.value);
    own.set_is_ceiling(limit.is_ceiling);
    if (const auto recent = limits_[number].recent()) own.set_recent_value(*recent);
    own.set_alarm(alarm.fired.has_value());
    own.set_awaits_recovery(limits_[number].awaits_recovery() && !alarm.fired && !is_idle());
    if (alarm.fired) *own.mutable_alarm_time() = TimestampOf(*alarm.fired);
    show(alarm);
  }
  reading.set_has_reference(shift_.has_reference());
  if (shift_.fired && state_.rules.shift_size > 0)
    DescribeShift(*shift_.fired, *reading.mutable_score_shift());
  const bool restarted_since =
      !track_.restarts().empty() && *track_.restarts().rbegin() >= next_window_;
  const bool is_on = reading.alarm() || reading.has_score_shift();
  reading.set_acknowledged(is_on && track_.acknowledged() && !restarted_since);
  reading.set_restarted(is_on && restarted_since);
  reading.set_suspected_fall(
      !alarm_.fired && !is_idle() &&
      (awaits_recovery_ || recent_.LookBelow(Floor(), state_.DeltaOfTrack(number_))));
}

void TrackWalk::DescribeSoFar(v1::Reading& reading) const {
  const Delta delta = state_.DeltaOfTrack(number_);
  const Interval band = AucBand(bets_.all(), delta);
  *(track_.is_version() ? reading.mutable_version() : reading.mutable_segment()) = track_.segment();
  if (bets_.all().pairs > 0) reading.set_auc(bets_.all().Mean());
  reading.set_lower(band.lower);
  reading.set_upper(band.upper);
  reading.set_provisional(bets_.provisional());
  reading.set_floor(Floor());
  if (levels_->floor_from_stream() && own_floor_.floor)
    *reading.mutable_floor_taken_time() = TimestampOf(own_floor_.taken_time);
  DescribeAlarms(reading);
  reading.set_selective_labels(selective_labels_ && !is_idle());
  reading.set_selective_so_far(selective_so_far_);
  const Micros rows_end = (newest_with_rows_.value_or(-1) + 1) * state_.rules.window;
  if (newest_with_rows_) *reading.mutable_newest_window_end() = TimestampOf(rows_end);
  reading.set_silent(is_idle() &&
                     state_.book().newest_row_time() > rows_end + state_.rules.silence);
  reading.set_partial_window_count(
      std::distance(findings_.partial.begin(), findings_.partial.lower_bound(next_window_)));

  const stored::Counts shown = ShownCounts(counts_, state_.rules);
  reading.set_positive_count(shown.positives());
  reading.set_negative_count(shown.negatives());
  reading.set_unlabelled_count(shown.unlabelled());
  reading.set_missing_score_count(shown.missing_scores());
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

void TrackWalk::DescribeWindow(size_t place, v1::Reading& reading) const {
  const MonitorRules& rules = state_.rules;
  const Window& window = *state_.windows[place];
  const stored::WindowTrack& track = *window.Find(number_);
  const WindowPhase phase = window.PhaseAt(now_, rules);
  const int64_t waiting = phase.waiting ? track.counts().unlabelled() : 0;
  stored::Counts counts = track.counts();
  counts.set_unlabelled(counts.unlabelled() - waiting);
  counts = ShownCounts(counts, rules);

  *reading.mutable_window_start() = TimestampOf(window.index() * rules.window);
  reading.set_window_final(phase.final);
  reading.set_window_complete(state_.IsComplete(place, now_));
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
  const bool is_selective = selective_.contains(window.index());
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

WindowBets LeadIn(const Window& window, int place, const MonitorState& state,
                  const StreamFindings& findings) {
  const auto& starts = state.book().challenger_starts();
  if (place >= window.stored().leads_size() ||
      (place < starts.size() && window.index() < starts[place])) {
    return {};
  }
  const WindowBets bets = FromStored(window.stored().leads(place));
  if (bets.pairs == 0 || !findings.selective.contains(window.index())) return bets;
  return LeadWhateverTheLabels(bets, static_cast<double>(window.counts().unlabelled()));
}

void FoldIntoPast(std::span<const std::shared_ptr<const Window>> expired, Micros now,
                  MonitorState& state) {
  stored::Book& book = state.book();
  const int64_t next = expired.back()->index() + 1;
  const auto forget_earlier = [next](google::protobuf::RepeatedField<int64_t>& indexes) {
    indexes.erase(indexes.begin(), std::lower_bound(indexes.begin(), indexes.end(), next));
  };
  StreamFindings findings;
  for (int number = 0; number < book.tracks_size(); ++number) {
    TrackWalk walk(state, number, now, findings);
    for (const auto& window : expired) walk.Pass(*window);
    *book.mutable_tracks(number)->mutable_past() = walk.Save();
    forget_earlier(*book.mutable_tracks(number)->mutable_restarts());
    auto& noted = *book.mutable_tracks(number)->mutable_acknowledgements();
    while (!noted.empty() && noted[0].next_window() < next) noted.erase(noted.begin());
  }
  forget_earlier(*book.mutable_reference_starts());
  for (int place = 0; place < state.rules.challengers; ++place) {
    if (place == book.past_leads_size()) book.add_past_leads();
    WindowBets bets = FromStored(book.past_leads(place));
    for (const auto& window : expired) bets += LeadIn(*window, place, state, findings);
    *book.mutable_past_leads(place) = ToStored(bets);
  }
  book.set_first_window_with_rows(std::max(book.first_window_with_rows(), next));
}

}  // namespace rankbound::server

#include "server/app/monitor/track_walk.h"

#include <algorithm>

#include "core/table/spellings.h"
#include "server/app/monitor/stored_forms.h"

namespace rankbound::server {
namespace {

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

}  // namespace

TrackWalk::TrackWalk(const MonitorState& state, uint32_t number, Micros now,
                     StreamFindings& findings)
    : state_(state),
      track_(state.book().tracks(static_cast<int>(number))),
      number_(number),
      now_(now),
      findings_(findings),
      tally_{track_.past().next_window(), track_.past().counts()},
      evidence_(EvidenceIn(track_.past(), state.rules.limits)),
      shift_(FromStored(track_.past().shift())) {
  evidence_.levels = FromStored(LevelsAt(state.book(), tally_.next_window));
  if (track_.past().has_shift()) return;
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
  stored::Progress progress = ToStored(evidence_);
  progress.set_next_window(tally_.next_window);
  *progress.mutable_counts() = tally_.counts;
  progress.mutable_counts()->set_unlabelled(tally_.counts.unlabelled() + tally_.waiting);
  *progress.mutable_shift() = ToStored(shift_);
  return progress;
}

ShiftWatch::Terms TrackWalk::ShiftTerms() const {
  const MonitorRules& rules = state_.rules;
  return {rules.shift_size, BudgetOfShifts(state_.KindOfTrack(number_), rules.max_segments),
          rules.threshold};
}

void TrackWalk::Reach(int64_t index) {
  const auto is_crossed = [&](int64_t from) { return tally_.next_window <= from && from <= index; };
  for (const stored::Levels& levels : state_.book().levels()) {
    if (is_crossed(levels.first_window())) evidence_.MoveTo(FromStored(levels));
  }
  if (std::ranges::any_of(track_.restarts(), is_crossed)) {
    evidence_.Restart();
    shift_.Restart();
  }
  if (std::ranges::any_of(state_.book().reference_starts(), is_crossed)) shift_ = {};
  tally_.next_window = index + 1;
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

bool TrackWalk::Pass(const Window& window) {
  const int64_t index = window.index();
  Reach(index);
  const WindowPhase phase = window.PhaseAt(now_, state_.rules);
  const bool is_whole = IsWhole(window, phase);
  const stored::WindowTrack* track = window.Find(number_);
  tally_.whole_windows_missed = track != nullptr ? 0 : tally_.whole_windows_missed + is_whole;
  if (track == nullptr) return false;
  tally_.newest_with_rows = index;
  const int64_t waiting = phase.waiting ? track->counts().unlabelled() : 0;
  AddCounts(track->counts(), tally_.counts);
  tally_.counts.set_unlabelled(tally_.counts.unlabelled() - waiting);
  tally_.waiting += waiting;

  WindowEvidence shown = EvidenceIn(track->figures());
  shown.index = index;
  shown.newest_row_time = window.stored().newest_row_time();
  shown.phase = phase;
  shown.is_whole = is_whole;
  // Figures that lag may have found rows unlabelled whose labels have come since.
  shown.may_get_labels = phase.waiting || window.lags();
  shown.has_versions = window.stored().has_versions();
  shown.is_selective_among_all_rows = findings_.selective.contains(index);
  shown.was_judged_before = index < state_.book().first_judged_window();
  if (evidence_.Add(shown)) {
    tally_.selective.insert(index);
    if (number_ == 0) findings_.selective.insert(index);
  }
  if (is_whole && !shown.was_judged_before) WatchScores(window, *track);
  return true;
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

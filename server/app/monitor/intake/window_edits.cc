#include "server/app/monitor/intake/window_edits.h"

#include <algorithm>

#include "core/base/status.h"

namespace rankbound::server {

WindowEdits::Edit& WindowEdits::Count(const MonitorRow& row, size_t kind, int change) {
  Edit& edit = edits_[state_.rules.WindowOf(row.time)];
  edit.gains[0][kind] += change;
  for (const uint32_t track : {row.segment, row.version}) {
    if (track > 0) edit.gains[track][kind] += change;
  }
  return edit;
}

void WindowEdits::AddMissingScore(const MonitorRow& row, int change) {
  Edit& edit = Count(row, 3, change);
  if (change < 0) return;
  edit.oldest_score = std::min(edit.oldest_score, row.time);
  edit.newest_score = std::max(edit.newest_score, row.time);
}

void WindowEdits::Add(const MonitorRow& before, MonitorRow row) {
  Edit& edit = Count(row, static_cast<size_t>(row.label), 1);
  row.revises = before.has_score();
  if (row.revises) {
    Count(row, static_cast<size_t>(before.label), -1);
  } else {
    edit.oldest_score = std::min(edit.oldest_score, row.time);
    edit.newest_score = std::max(edit.newest_score, row.time);
    if (!row.has_label()) {
      edit.newest_unlabelled_score = std::max(edit.newest_unlabelled_score, row.time);
    }
  }
  edit.rows.push_back(row);
}

stored::Window WindowEdits::Edited(int64_t index, const Edit& edit) const {
  stored::Window window;
  if (const Window* known = state_.FindWindow(index)) {
    window = known->stored();
  } else {
    window.set_index(index);
    window.set_first_arrival(now_);
    window.set_oldest_row_time(edit.oldest_score);
  }
  window.set_last_arrival(now_);
  window.set_paged_rows(window.paged_rows() + std::ssize(edit.rows));
  if (edit.newest_score >= 0) {
    window.set_newest_row_time(std::max(window.newest_row_time(), edit.newest_score));
    window.set_last_score_arrival(now_);
    if (is_sorted_) window.set_sorted_arrival(now_);
    if (window.has_oldest_row_time())
      window.set_oldest_row_time(std::min(window.oldest_row_time(), edit.oldest_score));
  }
  // Even in a final window: without a wait, the first labels to come would be judged as all.
  if (edit.newest_unlabelled_score >= 0) {
    window.set_wait_start(std::max({window.wait_start(), now_, edit.newest_unlabelled_score}));
  }
  for (const auto& [track, gains] : edit.gains) {
    if (state_.book().tracks(static_cast<int>(track)).is_version()) window.set_has_versions(true);
    stored::Counts more;
    more.set_unlabelled(gains[0]);
    more.set_negatives(gains[1]);
    more.set_positives(gains[2]);
    more.set_missing_scores(gains[3]);
    AddCounts(more, *TrackIn(window, track).mutable_counts());
  }
  return window;
}

absl::StatusOr<std::optional<PostponedFigures>> WindowEdits::Apply(MonitorStore& store,
                                                                   FigureAllowance& allowance,
                                                                   bool may_postpone, Work& work,
                                                                   MonitorChange& change) && {
  constexpr int64_t kMostCostInATurn = 5'000'000;  // About half a second.
  constexpr size_t kMostRowsAPage = 100'000;
  constexpr int64_t kRowsFiguredForARow = 4;
  // A track's figures in memory and as they are stored.
  constexpr int64_t kBytesATrack = 4000;
  std::vector<int64_t> indexes;
  int64_t tracks = 0;
  for (const auto& [index, edit] : edits_) {
    indexes.push_back(index);
    tracks += std::ssize(edit.gains);
  }
  std::sort(indexes.begin(), indexes.end());
  RB_RETURN_IF_ERROR(work.Reserve(tracks * kBytesATrack, "the batch's windows"));

  const auto is_mostly_new = [&](const stored::Window& window) {
    return window.paged_rows() <= kRowsFiguredForARow * std::ssize(edits_[window.index()].rows);
  };
  const auto has_use_for_rows = [&](const stored::Window& window) {
    const MonitorRules& rules = state_.rules;
    return HasAClass(window, rules) ||
           (rules.reads_unlabelled_windows() && now_ >= CloseTimeOf(window, rules));
  };
  std::vector<stored::Window> changed;
  int64_t cost = 0;
  int64_t cost_of_new = 0;
  for (const int64_t index : indexes) {
    const stored::Window& window = changed.emplace_back(Edited(index, edits_[index]));
    if (has_use_for_rows(window))
      (is_mostly_new(window) ? cost_of_new : cost) += CostOfFigures(window, state_.rules);
  }
  // If some windows lag anyway, the answer gains little from the others.
  const bool figures_all = allowance.Spend(cost);
  std::optional<PostponedFigures> postponed;
  if (may_postpone && cost_of_new > kMostCostInATurn) postponed = {.state = state_};
  for (stored::Window& window : changed) {
    RB_RETURN_IF_ERROR(work.Check());
    const int64_t index = window.index();
    const bool figures = has_use_for_rows(window) && (figures_all || is_mostly_new(window));
    Edit edit = std::move(edits_[index]);
    if (!HasAClass(window, state_.rules)) TakeCountsAsFigures(state_, window);
    if (figures && !postponed.has_value()) {
      stored::Window figured = window;
      const absl::Status status = WorkOutFigures(state_, store, edit.rows, changed, work, figured);
      // The rows are taken even if there is no memory for their figures now.
      if (!status.ok() && !absl::IsResourceExhausted(status)) return status;
      if (status.ok()) window = std::move(figured);
    }
    for (size_t at = 0; at < edit.rows.size(); at += kMostRowsAPage) {
      const size_t size = std::min(kMostRowsAPage, edit.rows.size() - at);
      change.pages.push_back({index, EncodeRows(std::span(edit.rows).subspan(at, size))});
    }
    if (figures && postponed.has_value())
      postponed->windows.push_back({window, std::move(edit.rows)});
    stored::Book& book = state_.book();
    book.set_newest_row_time(std::max(book.newest_row_time(), window.newest_row_time()));
  }
  OutdateFollowers(state_, /*are_in_step=*/true, changed);
  state_.PutWindows(std::move(changed), change);
  return postponed;
}

}  // namespace rankbound::server

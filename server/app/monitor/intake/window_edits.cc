#include "server/app/monitor/intake/window_edits.h"

#include <algorithm>

#include "core/base/status.h"

namespace rankbound::server {

void WindowEdits::Add(const MonitorRow& before, MonitorRow row) {
  Edit& edit = edits_[state_.rules.WindowOf(row.time)];
  std::array<int64_t, 3>& gains = edit.gains[row.segment];
  ++gains[static_cast<size_t>(row.label)];
  row.revises = before.has_score();
  if (row.revises) {
    --gains[static_cast<size_t>(before.label)];
  } else {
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
  }
  window.set_last_arrival(now_);
  window.set_paged_rows(window.paged_rows() + std::ssize(edit.rows));
  if (edit.newest_score >= 0) {
    window.set_newest_row_time(std::max(window.newest_row_time(), edit.newest_score));
    window.set_last_score_arrival(now_);
    window.set_looks(window.looks() + 1);
  }
  // Even in a final window: without a wait, the first labels to come would be judged as all.
  if (edit.newest_unlabelled_score >= 0) {
    window.set_wait_start(std::max({window.wait_start(), now_, edit.newest_unlabelled_score}));
  }
  for (const auto& [segment, gains] : edit.gains) {
    stored::Counts more;
    more.set_unlabelled(gains[0]);
    more.set_negatives(gains[1]);
    more.set_positives(gains[2]);
    AddCounts(more, *TrackIn(window, 0).mutable_counts());
    if (segment > 0) AddCounts(more, *TrackIn(window, segment).mutable_counts());
  }
  return window;
}

absl::Status WindowEdits::Apply(MonitorStore& store, FigureAllowance& allowance, Work& work,
                                MonitorChange& change) && {
  constexpr size_t kMostRowsAPage = 100'000;
  constexpr int64_t kRowsFiguredForARow = 4;
  // A track's figures in memory and as they are stored.
  constexpr int64_t kBytesATrack = 2500;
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
  std::vector<stored::Window> changed;
  int64_t cost = 0;
  for (const int64_t index : indexes) {
    const stored::Window& window = changed.emplace_back(Edited(index, edits_[index]));
    if (!is_mostly_new(window)) cost += CostOfFigures(window, state_.rules);
  }
  // If some windows lag anyway, the answer gains little from the others.
  const bool figures_all = allowance.Spend(cost);
  for (stored::Window& window : changed) {
    RB_RETURN_IF_ERROR(work.Check());
    const int64_t index = window.index();
    const bool figures =
        figures_all || is_mostly_new(window) || CostOfFigures(window, state_.rules) == 0;
    const Edit edit = std::move(edits_[index]);
    if (figures) {
      stored::Window figured = window;
      const absl::Status status = WorkOutFigures(state_, store, edit.rows, {}, work, figured);
      // The rows are taken even if there is no memory for their figures now.
      if (!status.ok() && !absl::IsResourceExhausted(status)) return status;
      if (status.ok()) window = std::move(figured);
    }
    for (size_t at = 0; at < edit.rows.size(); at += kMostRowsAPage) {
      const size_t size = std::min(kMostRowsAPage, edit.rows.size() - at);
      change.pages.push_back({index, EncodeRows(std::span(edit.rows).subspan(at, size))});
    }
    stored::Book& book = state_.book();
    book.set_newest_row_time(std::max(book.newest_row_time(), window.newest_row_time()));
  }
  state_.PutWindows(std::move(changed), change);
  return absl::OkStatus();
}

}  // namespace rankbound::server

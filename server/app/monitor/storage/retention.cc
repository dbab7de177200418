#include "server/app/monitor/storage/retention.h"

#include <algorithm>

#include "server/app/monitor/intake/id_index.h"
#include "server/app/monitor/track_walk.h"

namespace rankbound::server {
namespace {

constexpr size_t kMostWindowsAStep = 1000;

// A retention after the window became final, and so never while rows wait. A trickle of labelled
// rows cannot put that off for longer than the wait, nor figures that lag for longer than an hour.
// MonitorState::HasTimeToWait() ends a trickle of unlabelled ones.
Micros ExpiryOf(const Window& window, const MonitorRules& rules) {
  const Micros closed = window.CloseTime(rules);
  const Micros wait_end = window.counts().unlabelled() > 0 ? window.WaitEnd(rules) : 0;
  const Micros last_row = std::min(window.stored().last_arrival(), closed + rules.wait);
  return std::max({closed, last_row, wait_end}) + rules.retention + (window.lags() ? kDay / 24 : 0);
}

size_t ExpiredWindows(Micros now, const MonitorState& state) {
  size_t count = 0;
  for (; count < std::min(state.windows.size(), kMostWindowsAStep); ++count) {
    const bool too_many = std::cmp_greater(state.windows.size() - count, kMostWindows);
    if (now < ExpiryOf(*state.windows[count], state.rules) &&
        !(too_many && state.IsComplete(count, now))) {
      break;
    }
  }
  return count;
}

// The first window whose rows fit the limit on ids. Only complete windows give up their rows.
int64_t FirstWindowToRemember(Micros now, const Limits& limits, const MonitorState& state) {
  int64_t first = state.book().first_window_with_rows();
  int64_t rows = 0;
  for (const auto& window : state.windows) {
    if (window->index() >= first) rows += RowsIn(window->counts());
  }
  for (size_t place = 0; place < state.windows.size() && rows > limits.max_remembered_ids;
       ++place) {
    const Window& window = *state.windows[place];
    if (window.index() < first) continue;
    if (!state.IsComplete(place, now)) break;
    rows -= RowsIn(window.counts());
    first = window.index() + 1;
  }
  return first;
}

Micros ExpiryOfUnmatched(const Limits& limits, const MonitorState& state) {
  if (state.book().unmatched().empty()) return kEndOfTime;
  const bool crowded = state.UnmatchedRows() > limits.max_remembered_ids;
  return (state.book().unmatched(0).day() + 1) * kDay +
         (crowded ? 0 : state.rules.wait + state.rules.retention);
}

}  // namespace

void ApplyRetention(Micros now, const Limits& limits, MonitorState& state, MonitorChange& change) {
  if (const size_t count = ExpiredWindows(now, state); count > 0) {
    WindowList kept = state.windows;
    const auto expired = kept.TakeFirst(count);
    FoldIntoPast(expired, now, state);
    change.keep_windows_from = expired.back()->index() + 1;
    state.windows = std::move(kept);
  }
  stored::Book& book = state.book();
  book.set_first_window_with_rows(FirstWindowToRemember(now, limits, state));
  while (now >= ExpiryOfUnmatched(limits, state)) book.mutable_unmatched()->DeleteSubrange(0, 1);
  DropExpiredRuns(state, change);
  change.keep_pages_from = book.first_window_with_rows();
}

Micros NextExpiry(Micros now, const Limits& limits, const MonitorState& state) {
  if (ExpiredWindows(now, state) > 0 ||
      FirstWindowToRemember(now, limits, state) > state.book().first_window_with_rows()) {
    return now;
  }
  return std::min(ExpiryOfUnmatched(limits, state),
                  state.windows.empty() ? kEndOfTime : ExpiryOf(*state.windows[0], state.rules));
}

}  // namespace rankbound::server

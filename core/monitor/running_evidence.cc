#include "core/monitor/running_evidence.h"

#include <algorithm>

namespace rankbound {

void RunningBets::Add(const WindowBets& bets, bool is_final) {
  if (!is_final && !provisional_) final_ = all_;
  provisional_ |= !is_final;
  all_ += bets;
}

void RecentWindows::Ring::Add(const Window& window) {
  if (added < kPairs) windows.emplace_back();
  windows[added++ % kPairs] = window;
}

void RecentWindows::Add(const Window& window, bool is_final, int64_t awaited) {
  if (!is_final) newest_provisional_ = window.index;
  if (window.bets.pairs == 0) return;
  all_.Add(window);
  if (10 * static_cast<double>(awaited) <= window.bets.pairs) labelled_.Add(window);
}

RecentWindows::Span RecentWindows::Sum(const Ring& ring) const {
  Span span;
  for (size_t back = 1; back <= ring.windows.size() && span.bets.pairs < kPairs; ++back) {
    const Window& window = ring.windows[(ring.added - back) % kPairs];
    span.bets += window.bets;
    span.first_index = window.index;
    span.newest_row_time = std::max(span.newest_row_time, window.newest_row_time);
    // A window that was left out counts too, since the speed of its labels chose the span.
    span.provisional = newest_provisional_ >= window.index;
  }
  return span;
}

RecentWindows::Span RecentWindows::Shown() const {
  return Sum(has_enough_labels() ? labelled_ : all_);
}

bool RecentWindows::LookBelow(double level, Delta delta) const {
  return std::min(AucBand(Sum(all_).bets, delta).upper, AucBand(Sum(labelled_).bets, delta).upper) <
         level;
}

void RunningLead::Add(const WindowBets& bets, bool is_final, int64_t awaited,
                      bool only_gains_rows) {
  // With more missing labels than this, allowing for them costs more than their windows bring.
  constexpr double kLeastPairsAnAwaitedRow = 50;
  bets_.Add(bets, is_final);
  can_settle_ &= only_gains_rows;
  awaited_ += static_cast<double>(awaited);
  if (can_settle_ && bets_.provisional() &&
      kLeastPairsAnAwaitedRow * awaited_ <= bets_.all().pairs) {
    settled_ = LeadWhateverTheLabels(bets_.all(), awaited_);
  }
}

// The band holds after every window at once, so either may be picked.
RunningLead::Band RunningLead::Guaranteed(Delta delta) const {
  const Band of_final = {LeadBand(bets_.final(), delta), bets_.final().pairs};
  const Band of_settled = {LeadBand(settled_, delta), settled_.pairs};
  return of_settled.interval.width() < of_final.interval.width() ? of_settled : of_final;
}

}  // namespace rankbound

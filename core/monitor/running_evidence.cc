#include "core/monitor/running_evidence.h"

#include <algorithm>
#include <cmath>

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
  if (window.is_whole) {
    since_whole_ = {};
  } else {
    since_whole_ += window.bets;
  }
  all_.Add(window);
  if (10 * static_cast<double>(awaited) <= window.bets.pairs) labelled_.Add(window);
}

RecentWindows::Span RecentWindows::Sum(const Ring& ring, bool only_whole) const {
  Span span;
  for (size_t back = 1; back <= ring.windows.size() && span.bets.pairs < kPairs; ++back) {
    const Window& window = ring.windows[(ring.added - back) % kPairs];
    if (only_whole && !window.is_whole) continue;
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
  const auto upper_of = [delta](const WindowBets& bets) { return AucBand(bets, delta).upper; };
  return std::min(upper_of(Sum(all_, true).bets), upper_of(Sum(labelled_, true).bets)) < level ||
         upper_of(since_whole_) < std::min(level, (level + 0.5) / 2);
}

void StreamFloor::Add(const WindowBets& window, Micros newest_row_time) {
  // A floor that is too high is a false alarm, and so is one that harmless drift can cross.
  const Delta delta = *Delta::FromValue(2e-6);
  constexpr double kHarmlessFall = 0.05;
  constexpr double kPairsToStopAt = 1000;
  if (floor || window.pairs == 0) return;
  // It is tried only each time that the pairs have grown by about a tenth.
  const auto step_of = [](double pairs) { return std::floor(10 * std::log1p(pairs)); };
  const double step_before = step_of(first.pairs);
  first += window;
  if (first.pairs < kEnoughMonitorPairs || step_of(first.pairs) == step_before) return;
  const double lowest = std::min(AucBand(first, delta).lower, first.Mean() - kHarmlessFall);
  const bool is_of_use = lowest > 0.5 && lowest >= (first.Mean() + 0.5) / 2;
  if (!is_of_use && first.pairs < kPairsToStopAt) return;
  floor = std::max(0.5, std::floor(1000 * lowest) / 1000);
  taken_time = newest_row_time;
}

void RunningLead::Add(const WindowBets& bets, bool is_final, int64_t awaited,
                      bool only_gains_rows) {
  // With more missing labels than this, allowing for them costs more than their windows bring.
  constexpr double kLeastPairsAnAwaitedRow = 50;
  bets_.Add(bets, is_final);
  recent_.Add({.bets = bets}, is_final, awaited);
  if (bets.pairs >= kEnoughMonitorPairs / 2) last_ = bets;
  can_settle_ &= only_gains_rows;
  awaited_ += static_cast<double>(awaited);
  if (can_settle_ && bets_.provisional() &&
      kLeastPairsAnAwaitedRow * awaited_ <= bets_.all().pairs) {
    settled_ = LeadWhateverTheLabels(bets_.all(), awaited_);
  }
}

std::optional<double> RunningLead::Recent() const {
  const WindowBets recent = recent_.Shown().bets;
  return recent.pairs > 0 ? std::optional(recent.Mean()) : std::nullopt;
}

RunningLead::Doubt RunningLead::DoubtAbout(const Champion& champion) const {
  if (champion.has_selective_labels) return Doubt::kSelectiveLabels;
  if (windows_missed_ >= 2) return Doubt::kStopped;
  const std::optional<double> recent = Recent();
  if (recent.value_or(0) < 0 || LeadBand(last_, *Delta::FromValue(0.5)).upper < 0)
    return Doubt::kBehindLately;
  return recent && champion.recent_auc + *recent < champion.floor ? Doubt::kBelowFloor
                                                                  : Doubt::kNone;
}

RunningLead::Advice RunningLead::Advise(Interval band, const Champion& champion) const {
  using enum Advice::Verdict;
  if (band.upper < 0) return {kKeep, Doubt::kNone};
  if (band.lower <= 0 && !champion.has_selective_labels) return {kUndecided, Doubt::kNone};
  const Doubt doubt = DoubtAbout(champion);
  return {doubt == Doubt::kNone ? kSwitch : kUndecided, doubt};
}

// The band holds after every window at once, so either may be picked.
RunningLead::Band RunningLead::Guaranteed(Delta delta) const {
  const Band of_final = {LeadBand(bets_.final(), delta), bets_.final().pairs};
  const Band of_settled = {LeadBand(settled_, delta), settled_.pairs};
  return of_settled.interval.width() < of_final.interval.width() ? of_settled : of_final;
}

}  // namespace rankbound

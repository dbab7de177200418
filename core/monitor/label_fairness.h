#ifndef RANKBOUND_CORE_MONITOR_LABEL_FAIRNESS_H_
#define RANKBOUND_CORE_MONITOR_LABEL_FAIRNESS_H_

#include <array>
#include <span>

#include "core/monitor/counted_row.h"

namespace rankbound {

// How far the rows that have a label lean towards high or low scores. Those of several windows add
// up. Described in docs/monitor-guarantees.md.
struct LabelTilt {
  static constexpr int kCuts = 7;
  using ByCut = std::array<double, kCuts>;

  bool operator==(const LabelTilt&) const = default;
  LabelTilt& operator+=(const LabelTilt& more);
  // Whether it is too large for chance, and large enough to matter.
  bool IsClear() const;

  ByCut gaps = {};  // The labels above each cut, less their fair share.
  ByCut variances = {};
  ByCut scales = {};  // A gap over its scale is about the logarithm of an odds ratio.
};

// Of the labels alone, and of the labels times their weights.
using LabelTilts = std::array<LabelTilt, 2>;

// `rows` are in order of score.
LabelTilts TiltsOfLabels(std::span<const CountedRow> rows, const StreamTerms& terms);

// Whether a window's labels follow the score, and its weights do not undo that.
inline bool AreSelective(const LabelTilts& tilts) {
  return tilts[0].IsClear() && tilts[1].IsClear();
}

// Also finds it where each window is too small to show it. It is given those that lack labels, in
// order of time.
struct LabelWatch {
  bool FindsSelective(const LabelTilts& window);

  LabelTilts pooled;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_LABEL_FAIRNESS_H_

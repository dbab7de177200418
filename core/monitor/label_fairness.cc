#include "core/monitor/label_fairness.h"

#include <algorithm>
#include <cmath>

namespace rankbound {
namespace {

constexpr LabelTilt::ByCut kLabelCuts = {0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99};

// Of a value that each row has.
struct ValueSums {
  void Add(double value) {
    rows += 1;
    sum += value;
    squares += value * value;
  }
  ValueSums Less(const ValueSums& part) const {
    return {rows - part.rows, sum - part.sum, squares - part.squares};
  }
  double SquaresAbout(double mean) const { return squares - 2 * mean * sum + mean * mean * rows; }

  double rows = 0;
  double sum = 0;
  double squares = 0;
};

LabelTilt TiltOf(std::span<const CountedRow> rows, bool is_weighted, double cap) {
  std::array<ValueSums, LabelTilt::kCuts> below;
  ValueSums all;
  double labelled = 0;
  size_t next = 0;
  const auto add_through = [&](double score) {
    for (; next < rows.size() && rows[next].score <= score; ++next) {
      all.Add(!rows[next].has_label() ? 0 : is_weighted ? rows[next].weight : 1);
      labelled += rows[next].has_label();
    }
  };
  for (int cut = 0; cut < LabelTilt::kCuts; ++cut) {
    add_through(
        rows[static_cast<size_t>(kLabelCuts[cut] * static_cast<double>(rows.size()))].score);
    below[cut] = all;
  }
  add_through(HUGE_VAL);

  LabelTilt tilt;
  const double mean = all.sum / all.rows;
  for (int cut = 0; cut < LabelTilt::kCuts; ++cut) {
    const ValueSums above = all.Less(below[cut]);
    const double share = above.rows / all.rows;
    tilt.gaps[cut] = above.sum - share * all.sum;
    tilt.scales[cut] = share * (1 - share) * labelled * (1 - labelled / all.rows);
    // A few rows can make either estimate of the variance too small, so the larger is taken. The
    // heavy rows that should be there may all be absent.
    const double if_alike = share * (1 - share) * (all.SquaresAbout(mean) + (cap - 1) * all.sum);
    const double as_seen = std::pow(1 - share, 2) * above.SquaresAbout(mean) +
                           std::pow(share, 2) * below[cut].SquaresAbout(mean);
    tilt.variances[cut] = std::max(if_alike, as_seen);
  }
  return tilt;
}

}  // namespace

LabelTilt& LabelTilt::operator+=(const LabelTilt& more) {
  for (int cut = 0; cut < kCuts; ++cut) {
    gaps[cut] += more.gaps[cut];
    variances[cut] += more.variances[cut];
    scales[cut] += more.scales[cut];
  }
  return *this;
}

bool LabelTilt::IsClear() const {
  constexpr double kStandardErrors = 5;
  constexpr double kLeastLogOddsRatio = 0.15;
  for (int cut = 0; cut < kCuts; ++cut) {
    if (std::abs(gaps[cut]) > std::max(kStandardErrors * std::sqrt(variances[cut]) + 1e-6,
                                       kLeastLogOddsRatio * scales[cut])) {
      return true;
    }
  }
  return false;
}

LabelTilts TiltsOfLabels(std::span<const CountedRow> rows, const StreamTerms& terms) {
  const LabelTilt of_labels = TiltOf(rows, /*is_weighted=*/false, 1);
  if (!terms.caps) return {of_labels, of_labels};
  return {of_labels,
          TiltOf(rows, /*is_weighted=*/true, std::max(1.0, std::ranges::max(*terms.caps)))};
}

bool LabelWatch::FindsSelective(const LabelTilts& window) {
  // The past fades, and is limited, so that labels which have become fair are soon believed.
  constexpr double kKept = 0.98;
  constexpr double kMostStandardErrors = 7;
  for (size_t which = 0; which < pooled.size(); ++which) {
    LabelTilt& tilt = pooled[which];
    for (int cut = 0; cut < LabelTilt::kCuts; ++cut) {
      const double most = kMostStandardErrors * std::sqrt(tilt.variances[cut]);
      const double kept =
          kKept * std::min(1.0, (most + 1e-12) / (std::abs(tilt.gaps[cut]) + 1e-12));
      tilt.gaps[cut] *= kept;
      tilt.scales[cut] *= kept;
      tilt.variances[cut] *= kKept * kKept;
    }
    tilt += window[which];
  }
  return AreSelective(window) || AreSelective(pooled);
}

}  // namespace rankbound

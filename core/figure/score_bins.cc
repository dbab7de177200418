#include "core/figure/score_bins.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "core/base/status.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

double CopiesOfRow(std::span<const double> counts, size_t row) {
  return counts.empty() ? 1 : counts[row];
}

}  // namespace

absl::StatusOr<ScoreBins> BinsOfGrades(std::span<const uint32_t> grades,
                                       std::span<const double> counts) {
  constexpr size_t kMostGrades = 100;
  std::map<uint32_t, std::vector<uint32_t>> rows_of_grade;
  for (uint32_t row = 0; row < grades.size(); ++row) {
    if (CopiesOfRow(counts, row) > 0) rows_of_grade[grades[row]].push_back(row);
    if (rows_of_grade.size() <= kMostGrades) continue;
    return InvalidArgument(
        "`calibration_column` has over {} grades; name a coarser column, or leave it out to get "
        "bins of the score",
        kMostGrades);
  }
  ScoreBins cut{.by_grade = true};
  for (auto& [grade, rows] : rows_of_grade) cut.bins.push_back({std::move(rows)});
  return cut;
}

ScoreBins BinsOfScores(std::span<const double> scores, std::span<const double> counts) {
  constexpr double kMostScoresAsGrades = 30;
  constexpr double kFewestRowsInABin = 20;
  std::vector<uint32_t> order = AscendingOrder(scores);
  std::erase_if(order, [&](uint32_t row) { return CopiesOfRow(counts, row) == 0; });
  const auto starts_a_score = [&](size_t place) {
    return place == 0 || scores[order[place]] != scores[order[place - 1]];
  };
  double total = 0;
  double different = 0;
  for (size_t place = 0; place < order.size(); ++place) {
    total += CopiesOfRow(counts, order[place]);
    different += starts_a_score(place);
  }
  ScoreBins cut{.by_grade = different <= std::min(kMostScoresAsGrades, total / 10)};
  const double wanted = std::clamp(std::floor(total / kFewestRowsInABin), 1.0, 10.0);
  double below = 0;
  double last_share = -1;
  for (size_t place = 0; place < order.size(); ++place) {
    const double share = std::floor(wanted * below / total);
    if (starts_a_score(place) && (cut.by_grade || share > last_share)) {
      cut.bins.emplace_back();
      last_share = share;
    }
    cut.bins.back().rows.push_back(order[place]);
    below += CopiesOfRow(counts, order[place]);
  }
  return cut;
}

ScoreBins FixedBins(std::span<const double> probabilities, std::span<const double> counts) {
  constexpr std::array kTops = {0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1,
                                0.2,   0.3,   0.4,   0.6,  0.8,  0.9,  1.0};
  ScoreBins cut;
  for (const double top : kTops)
    cut.bins.push_back({.range = {cut.bins.empty() ? 0 : cut.bins.back().range.upper, top}});
  for (uint32_t row = 0; row < probabilities.size(); ++row) {
    if (CopiesOfRow(counts, row) == 0) continue;
    cut.bins[std::ranges::lower_bound(kTops, probabilities[row]) - kTops.begin()].rows.push_back(
        row);
  }
  return cut;
}

}  // namespace rankbound

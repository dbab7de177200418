#include "core/figure/class_placements.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rankbound {

ClassPlacements::ClassPlacements(const ClassRows& rows, const PairWeights& weights, double border,
                                 bool mirrored)
    : rows_(rows),
      weights_(weights),
      border_(border),
      mirrored_(mirrored),
      sums_(rows.classes.size()),
      parts_(rows.class_count()) {}

void ClassPlacements::AddScoresOf(size_t c, std::span<const uint32_t> order) {
  const std::span<const double> masses = weights_.masses();
  const std::span<const double> scores = rows_.scores[c];
  std::vector<double> against_c(masses.size());  // What a mass of 1 in d adds to a row of c.
  double of_all_others = 0;
  for (size_t d = 0; d < masses.size(); ++d) {
    against_c[d] = weights_(c, d) / (masses[d] + border_);
    of_all_others += against_c[d] * masses[d];
  }
  double others_below = 0;
  double own_below = 0;
  long double part = 0;
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    double others_level = 0;
    double own_level = 0;
    for (; end < order.size() && scores[order[end]] == scores[order[begin]]; ++end) {
      const size_t d = rows_.classes[order[end]];
      others_level += against_c[d] * rows_.MassOf(order[end]);
      own_level += d == c ? rows_.MassOf(order[end]) : 0;
    }
    const double beaten = others_below + others_level / 2;
    const double own_under = own_below + own_level / 2;
    const double of_own_row = mirrored_ ? of_all_others - beaten : beaten;
    const double of_other_row =
        (mirrored_ ? own_under : masses[c] - own_under) / (masses[c] + border_);
    for (size_t place = begin; place < end; ++place) {
      const size_t d = rows_.classes[order[place]];
      sums_[order[place]] += d == c ? of_own_row : weights_(c, d) * of_other_row;
    }
    part += own_level * of_own_row;
    others_below += others_level;
    own_below += own_level;
  }
  parts_[c] = static_cast<double>(part / masses[c]);
}

double ClassPlacements::Mean() const {
  return std::min(1.0, std::accumulate(parts_.begin(), parts_.end(), 0.0));
}

// What a row of each class has in `sums_` if it adds no error.
std::vector<double> ClassPlacements::Centres(bool rest_is_drawn) const {
  std::vector<long double> totals(parts_.size());
  for (size_t row = 0; row < sums_.size(); ++row) {
    totals[rows_.classes[row]] += rows_.MassOf(row) * sums_[row];
  }
  std::vector<double> centres = parts_;
  const auto scored = static_cast<double>(weights_.scored().size());
  for (size_t d = 0; d < centres.size(); ++d) {
    for (const size_t c : weights_.scored()) centres[d] += weights_(c, d) * parts_[c] * scored;
    if (!rest_is_drawn) centres[d] = static_cast<double>(totals[d] / weights_.masses()[d]);
  }
  return centres;
}

std::vector<double> ClassPlacements::UnitsByClass() const {
  const Subjects* subjects = rows_.design.subjects;
  std::vector<double> units(parts_.size());
  std::vector<bool> is_counted(subjects != nullptr ? subjects->all().size() * units.size() : 0);
  for (size_t row = 0; row < sums_.size(); ++row) {
    const size_t c = rows_.classes[row];
    if (subjects == nullptr) {
      units[c] += rows_.design.counts.empty() ? 1 : rows_.design.counts[row];
    } else if (auto seen = is_counted[subjects->of_rows()[row] * units.size() + c]; !seen) {
      seen = true;
      ++units[c];
    }
  }
  return units;
}

std::optional<double> ClassPlacements::StandardError(bool rest_is_drawn) const {
  const std::vector<double> centres = Centres(rest_is_drawn);
  std::vector<double> scales = UnitsByClass();
  for (size_t c = 0; c < scales.size(); ++c) {
    if (scales[c] < 2) return std::nullopt;
    scales[c] = std::sqrt(scales[c] / (scales[c] - 1)) / weights_.masses()[c];
  }
  const RowDesign& design = rows_.design;
  std::vector<double> by_subject(design.subjects != nullptr ? design.subjects->all().size() : 0);
  double variance = 0;
  for (size_t row = 0; row < sums_.size(); ++row) {
    const double gap = (sums_[row] - centres[rows_.classes[row]]) * scales[rows_.classes[row]];
    const double mass = rows_.MassOf(row);
    if (design.subjects != nullptr) {
      by_subject[design.subjects->of_rows()[row]] += mass * gap;
    } else {
      variance += gap * gap * (design.counts.empty() ? mass * mass : mass);
    }
  }
  for (const double influence : by_subject) variance += influence * influence;
  constexpr double kRoundingNoise = 1e-25;
  if (!(variance > kRoundingNoise)) return std::nullopt;
  return std::sqrt(variance);
}

std::vector<ClassStage> ClassPlacements::Stages() const {
  const std::vector<double> centres = Centres(/*rest_is_drawn=*/false);
  std::vector<ClassStage> stages(centres.size());
  for (size_t c = 0; c < stages.size(); ++c) {
    for (size_t d = 0; d < stages.size(); ++d) stages[c].weight += weights_(c, d) + weights_(d, c);
    stages[c].placements.count = weights_.masses()[c];
    stages[c].placements.mean = std::clamp(centres[c] / stages[c].weight, 0.0, 1.0);
  }
  for (size_t row = 0; row < sums_.size(); ++row) {
    ClassStage& stage = stages[rows_.classes[row]];
    stage.placements.Add(std::clamp(sums_[row] / stage.weight, 0.0, 1.0), rows_.MassOf(row));
  }
  return stages;
}

}  // namespace rankbound

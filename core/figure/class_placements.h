#ifndef RANKBOUND_CORE_FIGURE_CLASS_PLACEMENTS_H_
#define RANKBOUND_CORE_FIGURE_CLASS_PLACEMENTS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/bound/multi_stage_bound.h"
#include "core/figure/class_rows.h"

namespace rankbound {

// For each row, the weighted sum of its outcomes against the rows of all other classes.
class ClassPlacements {
 public:
  // Each class is taken to have `border` more rows, against which every row loses. When `mirrored`,
  // outcomes are turned round. The rows and the weights must outlive it.
  ClassPlacements(const ClassRows& rows, const PairWeights& weights, double border = 0,
                  bool mirrored = false);

  // Must be called for each scored class, with the rows from its lowest score up.
  void AddScoresOf(size_t c, std::span<const uint32_t> order);

  double Mean() const;
  // DeLong's, class by class or subject by subject. Empty where it is undefined or zero. If
  // `rest_is_drawn`, the mix of each class's rest counts as a source of error.
  std::optional<double> StandardError(bool rest_is_drawn) const;
  // Needs plain rows.
  std::vector<ClassStage> Stages() const;

 private:
  std::vector<double> Centres(bool rest_is_drawn) const;
  std::vector<double> UnitsByClass() const;

  const ClassRows& rows_;
  const PairWeights& weights_;
  double border_;
  bool mirrored_;
  std::vector<double> sums_;
  std::vector<double> parts_;  // Of the mean, by the class whose scores they are.
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_CLASS_PLACEMENTS_H_

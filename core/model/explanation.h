#ifndef RANKBOUND_CORE_MODEL_EXPLANATION_H_
#define RANKBOUND_CORE_MODEL_EXPLANATION_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/model/examples.h"
#include "core/model/model.h"
#include "core/model/rbf_row.h"

namespace rankbound {

// A column's effect on a row is the row's score, less the score that it would get with a typical
// value in that column. That is the `fill` of a number column, which training sets to the median,
// and the first category of a text column, which training makes the commonest. In a sparse model it
// is 0. The effects of a linear model add up to the distance from the typical row's score.
struct ColumnEffect {
  uint32_t column = 0;  // A place in Explainer::columns(), or the number of a sparse column.
  double effect = 0;
};

// Finds the effects of a dense model, which must outlive it. Thread-safe.
class Explainer {
 public:
  explicit Explainer(const Model& model);

  const std::vector<std::string>& columns() const { return columns_; }
  size_t operations_per_row() const;

  // One for each column, from the features of a row.
  std::vector<double> EffectsOn(std::span<const float> x) const;

 private:
  void AddKernelEffects(const KernelRanker& ranker, std::span<const float> x,
                        std::span<double> effects) const;
  void AddTreeEffects(const Tree& tree, std::span<const float> x, std::span<double> effects) const;

  const Model& model_;
  std::vector<std::string> columns_;
  std::vector<uint32_t> column_of_;                 // By feature.
  std::vector<std::vector<uint32_t>> features_of_;  // By column.
  std::vector<float> typical_;                      // By feature.
  std::vector<LandmarkFeature> landmarks_;          // By feature.
};

enum class ReasonsFor { kEither, kHigh, kLow };

// Keeps the `count` strongest effects in that direction, the strongest first. None is 0.
void KeepMainReasons(size_t count, ReasonsFor direction, std::vector<ColumnEffect>& effects);

struct Importance {
  std::string column;
  double share = 0;        // Of the sum over all columns.
  double mean_effect = 0;  // The mean distance of its effect from the mean of its effects.
};

inline constexpr size_t kMostImportances = 1000;

// The most important columns first, from a sample of `rows`. It reads no other row.
absl::StatusOr<std::vector<Importance>> ImportancesOf(const Model& model, const Examples& examples,
                                                      const RowSet& rows, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MODEL_EXPLANATION_H_

#ifndef RANKBOUND_CORE_MODEL_RBF_ROW_H_
#define RANKBOUND_CORE_MODEL_RBF_ROW_H_

#include <span>
#include <vector>

namespace rankbound {

// One feature of every landmark of a kernel model.
struct LandmarkFeature {
  std::vector<float> cells;
  double middle = 0;  // No cell is further from it than `reach`.
  double reach = 0;
};

struct CellChange {
  const LandmarkFeature* feature = nullptr;
  double from = 0;
  double to = 0;
};

// One row under an RBF model, kept so that the score with a few other cells takes one pass over the
// landmarks, in vector instructions. `coefficients` must outlive it.
class RbfRow {
 public:
  RbfRow(std::span<const float> x, std::span<const LandmarkFeature> features,
         std::span<const double> coefficients, double gamma);

  double ScoreAfter(std::span<const CellChange> changes) const;

 private:
  std::span<const double> coefficients_;
  double gamma_;
  std::vector<double> distances_;  // Squared, to each landmark.
  std::vector<double> terms_;      // Of the row's own score.
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MODEL_RBF_ROW_H_

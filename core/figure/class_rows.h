#ifndef RANKBOUND_CORE_FIGURE_CLASS_ROWS_H_
#define RANKBOUND_CORE_FIGURE_CLASS_ROWS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/sample/row_design.h"
#include "core/sample/score_column.h"

namespace rankbound {

// Scored rows of several classes. It owns none of its columns.
struct ClassRows {
  size_t class_count() const { return scores.size(); }
  double MassOf(size_t row) const { return design.masses().empty() ? 1 : design.masses()[row]; }
  std::vector<double> MassesByClass() const;

  std::span<const ScoreColumn> scores;  // A column for each class.
  std::span<const uint32_t> classes;    // Each row's place among them.
  // Its labels may be any. It has no caps of their own for the positives.
  RowDesign design;
  // Only if rows were sampled by class: what a row of each class weighs.
  std::vector<double> class_weights;
};

// Let A(c, d) be the AUC of class c's scores, for the rows of c against those of d.
struct ClassAverage {
  // If so, the mean over c of the mean over d, with d weighted by its rows. Otherwise Hand and
  // Till's: the mean of A(c, d) over all ordered pairs.
  bool is_against_rest = false;
  std::optional<size_t> only;  // The one c that counts.
};

// The weight of each A(c, d) in an average. They add up to 1.
class PairWeights {
 public:
  PairWeights(const ClassRows& rows, ClassAverage average);

  std::span<const double> masses() const { return masses_; }
  double operator()(size_t c, size_t d) const { return weights_[c * masses_.size() + d]; }
  // The classes whose scores count. Each has the same weight.
  std::span<const size_t> scored() const { return scored_; }

 private:
  std::vector<double> masses_;
  std::vector<size_t> scored_;
  std::vector<double> weights_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_CLASS_ROWS_H_

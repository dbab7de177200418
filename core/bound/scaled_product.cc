#include "core/bound/scaled_product.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace rankbound {
namespace {

// The sum of copies * ln(value). Values are multiplied eight at a time, since logarithms are slow.
double SumOfLogs(std::span<const double> copies, std::span<const double> values) {
  double sum = 0;
  double product = 1;
  for (size_t index = 0; index < values.size(); ++index) {
    if (copies[index] == 1 && values[index] > 1e-30 && values[index] < 1e30) {
      product *= values[index];
    } else {
      sum += copies[index] * std::log(values[index]);
    }
    if (index % 8 == 7) sum += std::log(std::exchange(product, 1));
  }
  return sum + std::log(product);
}

// Sinkhorn's scaling of W, padded with M - k rows of ones. For column scales v, let r_i be the mean
// over j of W_ij v_j. The table B_ij = W_ij v_j / (M r_i) has rows that sum to 1, and its column
// sums c_j tend to 1 as v_j is replaced by v_j / c_j over and over.
class Scaling {
 public:
  Scaling(const FactorTable& table, std::vector<double>& scales)
      : table_(table),
        scales_(scales),
        columns_(std::reduce(table.column_copies.begin(), table.column_copies.end())),
        padding_(columns_ - std::reduce(table.row_copies.begin(), table.row_copies.end())),
        row_means_(table.row_copies.size()),
        row_inputs_(row_means_.size()),
        column_sums_(scales.size()),
        column_inputs_(scales.size()) {}

  void MeasureRows() {
    const double per_column = 1 / columns_;
    double mean = 0;
    for (size_t j = 0; j < scales_.size(); ++j) {
      mean += column_inputs_[j] = table_.column_copies[j] * scales_[j] * per_column;
    }
    mean_scale_ = mean;
    std::fill(row_means_.begin(), row_means_.end(), mean_scale_);
    table_.add_gains(column_inputs_, row_means_);
  }

  void MeasureColumns() {
    double from_ones = padding_ / (columns_ * mean_scale_);
    for (size_t i = 0; i < row_means_.size(); ++i) {
      from_ones += row_inputs_[i] = table_.row_copies[i] / (columns_ * row_means_[i]);
    }
    std::fill(column_sums_.begin(), column_sums_.end(), from_ones);
    table_.add_transposed_gains(row_inputs_, column_sums_);
    for (size_t j = 0; j < scales_.size(); ++j) column_sums_[j] *= scales_[j];
  }

  void Rescale() {
    for (size_t j = 0; j < scales_.size(); ++j) scales_[j] /= column_sums_[j];
  }

  // sum of ln r_i + (M - k) ln mean(v) - sum of ln v_j. It falls to a lower bound on ln P.
  double LogValue() const {
    return padding_ * std::log(mean_scale_) + SumOfLogs(table_.row_copies, row_means_) -
           SumOfLogs(table_.column_copies, scales_);
  }

  // How much further LogValue can fall, at most. D_ij = B_ij + (1 - c_j) / M is doubly stochastic
  // unless it has a negative cell, and the fall is at most the sum of (D_ij - B_ij)^2 / B_ij.
  double Leftover() const {
    double inverse_total = padding_ * mean_scale_;  // Bounds the sum over i of r_i / W_ij.
    double largest_inverse = mean_scale_;
    for (size_t i = 0; i < row_means_.size(); ++i) {
      const double inverse = row_means_[i] / table_.least_factor;
      inverse_total += table_.row_copies[i] * inverse;
      largest_inverse = std::max(largest_inverse, inverse);
    }
    double squares = 0;
    for (size_t j = 0; j < scales_.size(); ++j) {
      const double surplus = column_sums_[j] - 1;
      if (!(surplus * largest_inverse <= scales_[j])) return HUGE_VAL;
      squares += table_.column_copies[j] * surplus * surplus / scales_[j];
    }
    return squares * inverse_total / columns_;
  }

  // LogValue adds up about M logarithms of sums, and a sum may lose a last bit with each term.
  double RoundingMargin() const {
    return columns_ * (1e-13 + 2e-16 * static_cast<double>(scales_.size()));
  }

 private:
  const FactorTable& table_;
  std::vector<double>& scales_;
  double columns_;
  double padding_;
  double mean_scale_ = 1;
  std::vector<double> row_means_;
  std::vector<double> row_inputs_;
  std::vector<double> column_sums_;
  std::vector<double> column_inputs_;
};

}  // namespace

double LogScaledProduct(const FactorTable& table, std::vector<double>& scales, double hopeless) {
  constexpr double kLeftoverThatIsNegligible = 1e-4;
  constexpr int kMostRounds = 500;
  Scaling scaling(table, scales);
  for (int round = 1;; ++round) {
    scaling.MeasureRows();
    if (round <= 2 && hopeless > -HUGE_VAL && scaling.LogValue() < hopeless) return -HUGE_VAL;
    scaling.MeasureColumns();
    const double leftover = scaling.Leftover();
    if (leftover <= kLeftoverThatIsNegligible || round == kMostRounds) {
      return scaling.LogValue() - leftover - scaling.RoundingMargin();
    }
    scaling.Rescale();
  }
}

}  // namespace rankbound

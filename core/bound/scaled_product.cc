#include "core/bound/scaled_product.h"

#include <Eigen/Core>
#include <algorithm>

namespace rankbound {
namespace {

using Values = Eigen::Map<const Eigen::ArrayXd>;

// The sum of copies * ln(value). Values are multiplied where they can be, since logarithms are
// slow.
double SumOfLogs(Values copies, Eigen::Ref<const Eigen::ArrayXd> values) {
  constexpr int kFactors = 32;
  double sum = 0;
  Eigen::Index start = 0;
  for (; start + kFactors <= values.size(); start += kFactors) {
    const auto counts = copies.segment<kFactors>(start);
    const auto part = values.segment<kFactors>(start);
    const bool multiply =
        (counts - 1).abs().maxCoeff() == 0 && part.minCoeff() > 1e-9 && part.maxCoeff() < 1e9;
    sum += multiply ? std::log(part.prod()) : (counts * part.log()).sum();
  }
  const Eigen::Index rest = values.size() - start;
  return sum + (copies.tail(rest) * values.tail(rest).log()).sum();
}

std::span<double> SpanOf(Eigen::ArrayXd& values) {
  return {values.data(), static_cast<size_t>(values.size())};
}

// Sinkhorn's scaling of W, padded with M - k rows of ones. For column scales v, let r_i be the mean
// over j of W_ij v_j. The table B_ij = W_ij v_j / (M r_i) has rows that sum to 1, and its column
// sums c_j tend to 1 as v_j is replaced by v_j / c_j over and over.
class Scaling {
 public:
  Scaling(const FactorTable& table, std::vector<double>& scales)
      : table_(table),
        row_copies_(table.row_copies.data(), std::ssize(table.row_copies)),
        column_copies_(table.column_copies.data(), std::ssize(table.column_copies)),
        scales_(scales.data(), std::ssize(scales)),
        columns_(column_copies_.sum()),
        padding_(columns_ - row_copies_.sum()),
        row_means_(row_copies_.size()),
        row_inputs_(row_copies_.size()),
        column_sums_(scales_.size()) {}

  void MeasureRows() {
    // The column sums are of no more use, and lend their memory.
    Eigen::ArrayXd& inputs = column_sums_;
    inputs = column_copies_ * scales_ * (1 / columns_);
    mean_scale_ = inputs.sum();
    row_means_.setConstant(mean_scale_);
    table_.add_gains(SpanOf(inputs), SpanOf(row_means_));
  }

  void MeasureColumns() {
    row_inputs_ = row_copies_ / (columns_ * row_means_);
    column_sums_.setConstant(padding_ / (columns_ * mean_scale_) + row_inputs_.sum());
    table_.add_transposed_gains(SpanOf(row_inputs_), SpanOf(column_sums_));
    column_sums_ *= scales_;
  }

  void Rescale() { scales_ /= column_sums_; }

  // sum of ln r_i + (M - k) ln mean(v) - sum of ln v_j. It falls to a lower bound on ln P.
  double LogValue() const {
    return padding_ * std::log(mean_scale_) + SumOfLogs(row_copies_, row_means_) -
           SumOfLogs(column_copies_, scales_);
  }

  // How much further LogValue can fall, at most. D_ij = B_ij + (1 - c_j) / M is doubly stochastic
  // unless it has a negative cell, and the fall is at most the sum of (D_ij - B_ij)^2 / B_ij.
  double Leftover() const {
    // This bounds the sum over i of r_i / W_ij.
    const double inverse_total =
        padding_ * mean_scale_ + (row_copies_ * row_means_).sum() / table_.least_factor;
    const double largest_inverse =
        std::max(mean_scale_, row_means_.matrix().lpNorm<Eigen::Infinity>() / table_.least_factor);
    const auto surplus = column_sums_ - 1;
    if (!(surplus * largest_inverse <= scales_).all()) return HUGE_VAL;
    const double squares = (column_copies_ * surplus.square() / scales_).sum();
    return squares * inverse_total / columns_;
  }

  // LogValue adds up about M logarithms of sums, and a sum may lose a last bit with each term.
  double RoundingMargin() const {
    return columns_ * (1e-13 + 2e-16 * static_cast<double>(scales_.size()));
  }

 private:
  const FactorTable& table_;
  Values row_copies_;
  Values column_copies_;
  Eigen::Map<Eigen::ArrayXd> scales_;
  double columns_;
  double padding_;
  double mean_scale_ = 1;
  Eigen::ArrayXd row_means_;
  Eigen::ArrayXd row_inputs_;
  Eigen::ArrayXd column_sums_;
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

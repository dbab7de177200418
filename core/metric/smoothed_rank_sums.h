#ifndef RANKBOUND_CORE_METRIC_SMOOTHED_RANK_SUMS_H_
#define RANKBOUND_CORE_METRIC_SMOOTHED_RANK_SUMS_H_

#include <cstdint>
#include <span>
#include <vector>

namespace rankbound {

// The distribution function that smooths a rank.
enum class SmoothingKernel { kGaussian, kLogistic };

// For every score s[i], sums over all j of weight[j] k((s[i] - s[j]) / bandwidth), where k is the
// kernel's distribution function or its density. Linear time after one sort: scores fall into
// cells one bandwidth wide, and cells act on each other through Chebyshev series. Accurate to about
// 1e-11 of the total weight.
class SmoothedSums {
 public:
  static constexpr size_t kBytesPerScore = 168;

  // The scores are finite.
  SmoothedSums(std::span<const double> scores, SmoothingKernel kernel, double bandwidth);

  std::vector<double> OfDistribution(std::span<const double> weights) const;
  std::vector<double> OfDensity(std::span<const double> weights) const;

 private:
  struct Cell {
    int64_t number;
    size_t begin;  // In order_.
    size_t end;
  };

  std::vector<double> Sum(std::span<const double> weights, bool density) const;

  SmoothingKernel kernel_;
  std::vector<uint32_t> order_;
  std::vector<double> places_;  // Of each sorted score within its cell, from -1 to 1.
  std::vector<Cell> cells_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_METRIC_SMOOTHED_RANK_SUMS_H_

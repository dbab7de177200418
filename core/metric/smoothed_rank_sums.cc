#include "core/metric/smoothed_rank_sums.h"

#include <array>
#include <cmath>
#include <numbers>

#include "core/base/distributions.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

constexpr size_t kSeriesTerms = 12;
using Series = std::array<double, kSeriesTerms>;
// Takes a source cell's moments to a target cell's series.
using CellCoupling = std::array<Series, kSeriesTerms>;

// In cells. Further off, the distribution function is 0 or 1 to within 1e-12.
int64_t ReachOf(SmoothingKernel kernel) { return kernel == SmoothingKernel::kGaussian ? 8 : 28; }

double SmoothingValue(SmoothingKernel kernel, bool density, double x) {
  if (kernel == SmoothingKernel::kGaussian) return density ? NormalDensity(x) : NormalCdf(x);
  const double sigmoid = 1 / (1 + std::exp(-x));
  return density ? sigmoid * (1 - sigmoid) : sigmoid;
}

// Calls visit(degree, value) for the Chebyshev polynomials at x.
template <typename Visit>
void ForEachChebyshev(double x, Visit visit) {
  double before = x;
  double value = 1;
#pragma GCC unroll 12
  for (size_t degree = 0; degree < kSeriesTerms; ++degree) {
    visit(degree, value);
    const double next = 2 * x * value - before;
    before = value;
    value = next;
  }
}

// One coupling for each distance between cells, from -reach to reach, by interpolation at the
// Chebyshev nodes of both cells.
std::vector<CellCoupling> MakeCouplings(SmoothingKernel kernel, bool density) {
  Series nodes;
  std::array<Series, kSeriesTerms> shares;  // Of a node's value in each coefficient.
  for (size_t node = 0; node < kSeriesTerms; ++node) {
    nodes[node] = std::cos(std::numbers::pi * (node + 0.5) / kSeriesTerms);
    ForEachChebyshev(nodes[node], [&](size_t degree, double value) {
      shares[node][degree] = (degree == 0 ? 1 : 2) * value / kSeriesTerms;
    });
  }
  std::vector<CellCoupling> couplings;
  for (int64_t distance = -ReachOf(kernel); distance <= ReachOf(kernel); ++distance) {
    CellCoupling& coupling = couplings.emplace_back();
    for (size_t target = 0; target < kSeriesTerms; ++target) {
      for (size_t source = 0; source < kSeriesTerms; ++source) {
        const double value =
            SmoothingValue(kernel, density, distance + (nodes[target] - nodes[source]) / 2);
        for (size_t moment = 0; moment < kSeriesTerms; ++moment) {
          for (size_t degree = 0; degree < kSeriesTerms; ++degree) {
            coupling[moment][degree] += value * shares[source][moment] * shares[target][degree];
          }
        }
      }
    }
  }
  return couplings;
}

const std::vector<CellCoupling>& CouplingsOf(SmoothingKernel kernel, bool density) {
  static const auto& all = *new std::array{MakeCouplings(SmoothingKernel::kGaussian, false),
                                           MakeCouplings(SmoothingKernel::kGaussian, true),
                                           MakeCouplings(SmoothingKernel::kLogistic, false),
                                           MakeCouplings(SmoothingKernel::kLogistic, true)};
  return all[2 * (kernel == SmoothingKernel::kLogistic) + density];
}

}  // namespace

SmoothedSums::SmoothedSums(std::span<const double> scores, SmoothingKernel kernel, double bandwidth)
    : kernel_(kernel), order_(AscendingOrder(scores)), places_(scores.size()) {
  const int64_t gap = ReachOf(kernel) + 2;
  double origin = 0;
  int64_t first_number = 0;
  for (size_t place = 0; place < order_.size(); ++place) {
    const double score = scores[order_[place]];
    // Counting starts afresh after a gap that nothing reaches across, so outliers cost nothing.
    if (place == 0 || score - scores[order_[place - 1]] > gap * bandwidth) {
      origin = score;
      first_number = cells_.empty() ? 0 : cells_.back().number + gap;
    }
    const double position = (score - origin) / bandwidth;
    const auto whole = static_cast<int64_t>(position);
    if (cells_.empty() || cells_.back().number != first_number + whole) {
      cells_.push_back({first_number + whole, place, place});
    }
    ++cells_.back().end;
    places_[place] = 2 * (position - whole) - 1;
  }
}

std::vector<double> SmoothedSums::OfDistribution(std::span<const double> weights) const {
  return Sum(weights, false);
}

std::vector<double> SmoothedSums::OfDensity(std::span<const double> weights) const {
  return Sum(weights, true);
}

std::vector<double> SmoothedSums::Sum(std::span<const double> weights, bool density) const {
  std::vector<Series> moments(cells_.size());
  for (size_t cell = 0; cell < cells_.size(); ++cell) {
    Series sums{};
    for (size_t place = cells_[cell].begin; place < cells_[cell].end; ++place) {
      const double weight = weights[order_[place]];
      if (weight == 0) continue;
      ForEachChebyshev(places_[place],
                       [&](size_t degree, double value) { sums[degree] += weight * value; });
    }
    moments[cell] = sums;
  }
  const int64_t reach = ReachOf(kernel_);
  const std::vector<CellCoupling>& couplings = CouplingsOf(kernel_, density);
  std::vector<double> sums(order_.size());
  size_t first_near = 0;
  double far_below = 0;
  for (const Cell& target : cells_) {
    for (; cells_[first_near].number < target.number - reach; ++first_near) {
      far_below += moments[first_near][0];
    }
    Series series{density ? 0 : far_below};
    for (size_t near = first_near;
         near < cells_.size() && cells_[near].number <= target.number + reach; ++near) {
      const CellCoupling& coupling = couplings[target.number - cells_[near].number + reach];
      for (size_t moment = 0; moment < kSeriesTerms; ++moment) {
        for (size_t degree = 0; degree < kSeriesTerms; ++degree) {
          series[degree] += coupling[moment][degree] * moments[near][moment];
        }
      }
    }
    for (size_t place = target.begin; place < target.end; ++place) {
      double sum = 0;
      ForEachChebyshev(places_[place],
                       [&](size_t degree, double value) { sum += series[degree] * value; });
      sums[order_[place]] = sum;
    }
  }
  return sums;
}

}  // namespace rankbound

#include "core/bound/two_sample_bet.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "core/bound/matching.h"
#include "core/bound/placement_moments.h"

namespace rankbound {
namespace {

// The bet of one sample against a low mean outcome, on a grid of `cells` equal cells.
class GridBet {
 public:
  GridBet(const ScoreSample& sample, bool mirrored, double cells, Delta own_delta)
      : sample_(sample),
        mirrored_(mirrored),
        moments_(PairMomentsOf(sample)),
        product_(moments_, mirrored),
        pairs_(sample.rarer_count()),
        cells_(cells) {
    const double own_end = MatchingBet(sample, moments_, mirrored, own_delta).LowerEnd(own_delta);
    first_cell_ = std::min(cells - 1, std::floor(own_end * cells));
    for (double cell = first_cell_; cell < cells; ++cell) {
      variances_.push_back(GuessedSpread((cell + 0.5) / cells) /
                           EffectiveRows(moments_.positives, moments_.negatives));
    }
  }

  // The cells that the sample's own bound leaves, from the lowest up.
  size_t size() const { return variances_.size(); }
  double Foot(size_t cell) const { return (first_cell_ + static_cast<double>(cell)) / cells_; }
  double variance(size_t cell) const { return variances_[cell]; }
  // The stake on all pairs together must stay below one over this.
  double Risk(size_t cell) const { return Foot(cell + 1) / pairs_ / 0.99; }

  // For factors 1 + lambda (outcome - theta), with lambda = stake / k and theta at the cell's top.
  // Two moments give a quick lower bound on it.
  double LogWealth(size_t cell, double stake, bool quickly) {
    constexpr double kMostRowsForExactProduct = 10'000;
    const double theta = Foot(cell + 1);
    const double a = stake / (pairs_ - stake * theta);
    double log_product = product_.Log(a);
    if (!quickly && pairs_ <= kMostRowsForExactProduct) {
      if (!exact_) exact_.emplace(sample_, mirrored_, a);
      log_product = std::max(log_product, exact_->Log(a));
    }
    return log_product - pairs_ * std::log1p(a * theta);
  }

 private:
  const ScoreSample& sample_;
  bool mirrored_;
  std::optional<ExactProduct> exact_;
  PairMoments moments_;
  TwoMomentProduct product_;
  double pairs_;
  double cells_;
  double first_cell_ = 0;
  std::vector<double> variances_;
};

// The least sum of the AUC of `high` and one minus that of `low` that is not ruled out, less 1.
// Each pair of cells has its own stake L, the same for both samples so that only the sum matters:
//
//   L = (ideal^-4 + risk1^4 + risk2^4)^(-1/4),    ideal^2 = 2 ln(1/delta) / (variance1 +
//   variance2).
double LeastDifference(const ScoreSample& high, const ScoreSample& low, Delta delta) {
  const auto inverse_size = [](const ScoreSample& sample) {
    return 1 / EffectiveRows(sample.positive_mass(), sample.negative_mass());
  };
  const double cells = std::ceil(100 / std::sqrt((inverse_size(high) + inverse_size(low)) / 12));
  GridBet first(high, /*mirrored=*/false, cells, delta.Share(0.05));
  GridBet second(low, /*mirrored=*/true, cells, delta.Share(0.05));
  const double goal = -std::log(delta.Share(0.9).value());
  const auto fourth = [](double x) { return x * x * x * x; };
  for (size_t sum = 0; sum + 1 < first.size() + second.size(); ++sum) {
    for (size_t i = sum - std::min(sum, second.size() - 1); i <= sum && i < first.size(); ++i) {
      const size_t j = sum - i;
      const double inverse_ideal_squared = (first.variance(i) + second.variance(j)) / (2 * goal);
      const double stake = 1 / std::sqrt(std::sqrt(inverse_ideal_squared * inverse_ideal_squared +
                                                   fourth(first.Risk(i)) + fourth(second.Risk(j))));
      const auto is_ruled_out = [&](bool quickly) {
        return first.LogWealth(i, stake, quickly) + second.LogWealth(j, stake, quickly) >= goal;
      };
      if (!is_ruled_out(/*quickly=*/true) && !is_ruled_out(/*quickly=*/false)) {
        return first.Foot(i) + second.Foot(j) - 1;
      }
    }
  }
  return -1;  // Not reached: no bet wins against a mean of 1.
}

}  // namespace

bool TwoSampleBetApplies(const ScoreSample& a, const ScoreSample& b) {
  const double of_a = EffectiveRows(a.positive_mass(), a.negative_mass());
  const double of_b = EffectiveRows(b.positive_mass(), b.negative_mass());
  return EffectiveRows(of_a, of_b) < 90;
}

Bound TwoSampleBet(const ScoreSample& a, const ScoreSample& b, Delta delta, Sides sides) {
  const Delta each = DeltaPerSide(delta, sides);
  return {{sides == Sides::kUpper ? -1 : LeastDifference(a, b, each),
           sides == Sides::kLower ? 1 : -LeastDifference(b, a, each)},
          FiniteSampleGuarantee(
              "two-sample-bet/1", delta, sides,
              {assumption::kSamplesIndependent, assumption::kRows, assumption::kScorerFixed})};
}

}  // namespace rankbound

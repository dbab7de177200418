#include "core/certify/pac_bayes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/base/distributions.h"
#include "core/base/logarithms.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/certify/pairs.h"
#include "core/certify/streams.h"

namespace rankbound {
namespace {

// Delta pays for these two grids.
constexpr std::array kMarginGrid = {0.0, 0.5, 1.0, 1.5, 2.0, 2.5};
constexpr std::array kPriorLengthGrid = {0.0,  3.0,  5.0,  8.0,   12.0,  18.0,
                                         27.0, 40.0, 60.0, 100.0, 200.0, 500.0};
// The posterior's length is free. It is tried at these distances past the prior's shadow on it.
constexpr std::array kLengthOffsets = {0.0,  0.5,  1.0,  1.5,  2.0,   3.0,  4.0,
                                       5.0,  6.5,  8.0,  10.0, 13.0,  16.0, 20.0,
                                       26.0, 34.0, 45.0, 64.0, 100.0, 160.0};
constexpr size_t kSearchPairs = 1 << 15;

std::span<const double> PriorLengths(const RankedRows& sample) {
  return std::span(kPriorLengthGrid).first(sample.has_prior ? kPriorLengthGrid.size() : 1);
}

double UnionSize(const RankedRows& sample) {
  return static_cast<double>(sample.choices) * kMarginGrid.size() * PriorLengths(sample).size();
}

double RarerCount(const RankedRows& sample) {
  return std::min(sample.rows.positive_count, sample.rows.negative_count());
}

// |mu f/|f| - w0|^2 / 2, for the angle between the ranker f and the prior w0.
double Divergence(const PacBayesPoint& point, double cosine) {
  return std::pow(point.posterior_length - point.prior_length, 2) / 2 +
         point.posterior_length * point.prior_length * (1 - cosine);
}

// Margins gathered into bins that are narrowest around 0, so that trying a point is cheap.
class MarginHistogram {
 public:
  explicit MarginHistogram(std::span<const double> margins) {
    constexpr int kHalf = 128;
    std::array<Bin, 2 * kHalf + 1> bins{};
    for (const double margin : margins) {
      const auto step = static_cast<int>(std::sqrt(std::abs(margin)) * kHalf);
      Bin& bin = bins[kHalf + (margin < 0 ? -step : step)];
      bin.share += 1;
      bin.margin += margin;
    }
    for (const Bin& bin : bins) {
      if (bin.share > 0) bins_.push_back({bin.margin / bin.share, bin.share / margins.size()});
    }
  }

  double GibbsRisk(const PacBayesPoint& point) const {
    double risk = 0;
    for (const Bin& bin : bins_) {
      const double argument = point.margin - point.posterior_length * bin.margin;
      if (argument < -6) break;
      risk += bin.share * NormalCdf(argument);
    }
    return std::min(risk, 1.0);
  }

 private:
  struct Bin {
    double margin = 0;
    double share = 0;
  };
  std::vector<Bin> bins_;
};

size_t AllPairs(const RankedRows& sample) {
  return sample.rows.positive_count * sample.rows.negative_count();
}

// All pairs up to about a million, or fewer in a very wide table. Beyond that, a quarter as many.
size_t PairsToUse(const RankedRows& sample) {
  const size_t affordable = std::clamp<size_t>((1 << 28) / sample.rows.x.width, 1 << 14, 1 << 20);
  return AllPairs(sample) > affordable ? affordable / 4 : AllPairs(sample);
}

struct RiskAtPoint {
  PacBayesPoint point;
  double risk = 0;  // The empirical Gibbs risk.
  size_t pairs = 0;
};

absl::StatusOr<RiskAtPoint> BestRisk(const RankedRows& sample, decltype(PairsOf) choose_pairs,
                                     Delta delta, uint64_t seed, Work& work) {
  const size_t most_pairs = PairsToUse(sample) + sample.scores.size();
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow((sizeof(RowPair) + sizeof(double)) * most_pairs, "the PAC-Bayes bound"));
  RB_ASSIGN_OR_RETURN(const auto points, SearchPacBayes(sample, delta, seed, work));
  const PacBayesPoint point = BestOf(points);
  const std::vector<RowPair> pairs =
      choose_pairs(sample.rows, PairsToUse(sample), StreamFor(seed, SeedUse::kEstimatePairs));
  RB_ASSIGN_OR_RETURN(const std::vector<double> margins, NormalisedMargins(sample, pairs, work));
  return RiskAtPoint{point, GibbsRisk(margins, point), pairs.size()};
}

// error <= G / Phi(margin), for the largest G with k kl(risk || G) <= divergence + log_term.
AucBound BoundFromRisk(const RankedRows& sample, const RiskAtPoint& found, Delta delta) {
  const PacBayesPoint& point = found.point;
  const double divergence = Divergence(point, sample.geometry.prior_cosine);
  const double log_term = PacBayesLogTerm(sample, delta);
  const double true_risk = KlUpperInverse(found.risk, (divergence + log_term) / RarerCount(sample));
  const double error = true_risk / NormalCdf(point.margin);
  return {.guarantee = UniformGuarantee(kPacBayesMethod, delta),
          .auc_lower_bound = std::max(0.0, 1 - error),
          .terms = {{"empirical_gibbs_risk", found.risk},
                    {"divergence", divergence},
                    {"log_term", log_term},
                    {"gibbs_risk_bound", true_risk},
                    {"error_bound", error},
                    {"posterior_length", point.posterior_length},
                    {"prior_length", point.prior_length},
                    {"margin", point.margin},
                    {"pairs_used", static_cast<double>(found.pairs)},
                    {"union_size", UnionSize(sample)}},
          .delta_spent = {{"uniform_deviation", delta.value()}}};
}

}  // namespace

double PacBayesLogTerm(const RankedRows& sample, Delta delta) {
  return std::log(2 * std::sqrt(RarerCount(sample)) * UnionSize(sample) / delta.value());
}

double GibbsRisk(std::span<const double> margins, const PacBayesPoint& point) {
  constexpr size_t kGrain = 1 << 14;
  std::vector<double> sums(margins.size() / kGrain + 1);
  ParallelRanges(margins.size(), kGrain, [&](size_t begin, size_t end) {
    double sum = 0;
    for (size_t index = begin; index < end; ++index) {
      sum += NormalCdf(point.margin - point.posterior_length * margins[index]);
    }
    sums[begin / kGrain] = sum;
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0) / margins.size();
}

// Minimises the error bound of BoundFromRisk over the grids, on a sample of the pairs.
absl::StatusOr<std::vector<PacBayesPoint>> SearchPacBayes(const RankedRows& sample, Delta delta,
                                                          uint64_t seed, Work& work) {
  const auto pairs = PairsOf(sample.rows, kSearchPairs, StreamFor(seed, SeedUse::kSearchPairs));
  RB_ASSIGN_OR_RETURN(const std::vector<double> margins, NormalisedMargins(sample, pairs, work));
  const MarginHistogram histogram(margins);
  const double cosine = sample.geometry.prior_cosine;
  const double log_term = PacBayesLogTerm(sample, delta);
  std::vector<PacBayesPoint> points;
  for (const double prior_length : PriorLengths(sample)) {
    PacBayesPoint best{.prior_length = prior_length, .estimated_error = HUGE_VAL};
    for (const double margin : kMarginGrid) {
      for (const double offset : kLengthOffsets) {
        PacBayesPoint point{std::max(0.0, prior_length * cosine) + offset, prior_length, margin};
        const double risk = histogram.GibbsRisk(point);
        const double radius = (Divergence(point, cosine) + log_term) / RarerCount(sample);
        const double to_beat = best.estimated_error * NormalCdf(margin);
        // One divergence rules most points out, where an inversion takes fifty.
        if (to_beat < 1 && (risk >= to_beat || BinaryKl(risk, to_beat) <= radius)) continue;
        point.estimated_error = KlUpperInverse(risk, radius) / NormalCdf(margin);
        if (point.estimated_error < best.estimated_error) best = point;
      }
    }
    points.push_back(best);
  }
  return points;
}

PacBayesPoint BestOf(std::span<const PacBayesPoint> points) {
  return *std::min_element(points.begin(), points.end(), [](const auto& a, const auto& b) {
    return a.estimated_error < b.estimated_error;
  });
}

absl::StatusOr<AucBound> PacBayesBound(const RankedRows& sample, Delta delta, uint64_t seed,
                                       Work& work) {
  RB_ASSIGN_OR_RETURN(const RiskAtPoint found, BestRisk(sample, MatchedPairsOf, delta, seed, work));
  AucBound bound = BoundFromRisk(sample, found, delta);
  if (PairsToUse(sample) < AllPairs(sample)) bound.guarantee.Assume({assumption::kNeutralOrder});
  return bound;
}

absl::StatusOr<AucBound> FirstPacBayesBound(const RankedRows& sample, Delta delta, uint64_t seed,
                                            Work& work) {
  const bool sampled = PairsToUse(sample) < AllPairs(sample);
  const Delta for_rows = sampled ? delta.Share(0.8) : delta;
  const double for_pairs = delta.value() - for_rows.value();
  RB_ASSIGN_OR_RETURN(RiskAtPoint found, BestRisk(sample, PairsOf, for_rows, seed, work));
  if (sampled) found.risk = KlUpperInverse(found.risk, -std::log(for_pairs) / found.pairs);
  AucBound bound = BoundFromRisk(sample, found, for_rows);
  bound.guarantee = UniformGuarantee("pac-bayes/1", delta);
  if (!sampled) return bound;
  bound.guarantee.Assume({assumption::kSeededDraws});
  bound.delta_spent.push_back({"pair_sampling", for_pairs});
  return bound;
}

}  // namespace rankbound

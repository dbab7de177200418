#include "core/certify/pac_bayes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/base/kl.h"
#include "core/base/normal.h"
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
constexpr double kPairSamplingShare = 0.2;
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
  const size_t all_pairs = sample.rows.positive_count * sample.rows.negative_count();
  const size_t affordable = std::clamp<size_t>((1 << 28) / sample.rows.x.width, 1 << 14, 1 << 20);
  const bool sampled = all_pairs > affordable;
  const size_t count = sampled ? affordable / 4 : all_pairs;
  RB_ASSIGN_OR_RETURN(const Work::Lease lease, work.Borrow(16 * count, "the PAC-Bayes bound"));
  const Delta for_rows = sampled ? delta.Share(1 - kPairSamplingShare) : delta;
  RB_ASSIGN_OR_RETURN(const auto points, SearchPacBayes(sample, for_rows, seed, work));
  const PacBayesPoint point = BestOf(points);

  // These pairs are drawn afresh, after the ranker and the point were chosen.
  const auto pairs = PairsOf(sample.rows, count, StreamFor(seed, SeedUse::kEstimatePairs));
  RB_ASSIGN_OR_RETURN(const std::vector<double> margins, NormalisedMargins(sample, pairs, work));
  const double risk = GibbsRisk(margins, point);
  const double for_pairs = delta.value() - for_rows.value();
  const double risk_on_all = sampled ? KlUpperInverse(risk, -std::log(for_pairs) / count) : risk;
  const double divergence = Divergence(point, sample.geometry.prior_cosine);
  const double log_term = PacBayesLogTerm(sample, for_rows);
  const double true_risk =
      KlUpperInverse(risk_on_all, (divergence + log_term) / RarerCount(sample));
  const double error = true_risk / NormalCdf(point.margin);

  AucBound bound{.guarantee = UniformGuarantee(kPacBayesMethod, delta),
                 .auc_lower_bound = std::max(0.0, 1 - error),
                 .terms = {{"empirical_gibbs_risk", risk_on_all},
                           {"divergence", divergence},
                           {"log_term", log_term},
                           {"gibbs_risk_bound", true_risk},
                           {"error_bound", error},
                           {"posterior_length", point.posterior_length},
                           {"prior_length", point.prior_length},
                           {"margin", point.margin},
                           {"pairs_used", static_cast<double>(count)},
                           {"union_size", UnionSize(sample)}},
                 .delta_spent = {{"uniform_deviation", for_rows.value()}}};
  if (sampled) bound.delta_spent.push_back({"pair_sampling", for_pairs});
  return bound;
}

}  // namespace rankbound

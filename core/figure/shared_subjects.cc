#include "core/figure/shared_subjects.h"

#include <array>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"
#include "core/bound/pair_bet.h"
#include "core/interval/delong.h"
#include "core/interval/design_guarantee.h"
#include "core/interval/design_pairs.h"

namespace rankbound {
namespace {

constexpr Assumption kRowsFixedInBoth = {
    assumption::kClassRowsFixed.id,
    "The figure is about subjects with the same numbers of positive and negative rows as these "
    "have in each of the two samples. It says nothing about a kind of subject that they lack."};

// The first sample's outcomes, and 1 less the second's.
struct BothSamples {
  MeanOfPairs pairs;
  Work::Lease lease;
};

MeanOfPairs PairsOfBoth(const SampleOfSubjects& a, const SampleOfSubjects& b) {
  absl::flat_hash_map<uint64_t, uint32_t> places;
  std::array<std::vector<uint32_t>, 2> units;
  for (const int side : {0, 1}) {
    for (const uint64_t id : (side == 0 ? a : b).ids) {
      units[side].push_back(places.try_emplace(id, places.size()).first->second);
    }
  }
  std::vector<PairTerms> parts;
  for (const int side : {0, 1}) {
    const ScorerEstimate& estimate = (side == 0 ? a : b).estimate;
    std::vector<double> scores(estimate.scores().begin(), estimate.scores().end());
    for (double& score : scores) score = side == 0 ? score : -score;
    std::vector<double> masses(estimate.design().masses().begin(),
                               estimate.design().masses().end());
    masses.resize(scores.size(), 1);
    parts.emplace_back(
        PairTerms::Rows{estimate.design().labels, masses, units[side], places.size()}, scores);
  }
  return MeanOfPairs(std::move(parts));
}

Guarantee PromiseForBoth(std::string_view method, GuaranteeKind kind, const RowDesign& a,
                         const RowDesign& b) {
  Guarantee promise{.method = std::string(method), .kind = kind};
  promise.Assume({assumption::kSubjects, assumption::kSameNames});
  if (kind == GuaranteeKind::kFiniteSample) promise.Assume({kRowsFixedInBoth});
  for (const RowDesign* design : {&a, &b}) {
    Guarantee own = DesignGuarantee(method, kind, *design, *Delta::FromValue(0.5), Sides::kBoth,
                                    {assumption::kScorerFixed});
    own.Replace(assumption::kRows, assumption::kSubjects);
    own.Replace(assumption::kClassRowsFixed, kRowsFixedInBoth);
    promise.AssumeAsIn(own);
  }
  return promise;
}

// The samples' own errors, with the correlation of what each subject adds to the two.
std::optional<double> ErrorOfDifference(const ScorerEstimate& a, const ScorerEstimate& b,
                                        const MeanOfPairs& pairs) {
  const std::optional<double> of_a = a.StandardError();
  const std::optional<double> of_b = b.StandardError();
  if (!of_a || !of_b) return std::nullopt;
  const UnitValues x = pairs.parts()[0].Influences();
  const UnitValues y = -pairs.parts()[1].Influences();
  const double correlation = (x * y).sum() / std::sqrt(x.square().sum() * y.square().sum());
  const double apart = *of_a * *of_a + *of_b * *of_b;
  const double variance = apart - 2 * correlation * *of_a * *of_b;
  constexpr double kRoundingNoise = 1e-12;
  if (!(variance > kRoundingNoise * apart)) return std::nullopt;
  return std::sqrt(variance);
}

absl::StatusOr<Bound> BoundOnBoth(const std::shared_ptr<const BothSamples>& both, Guarantee promise,
                                  Work& work, Delta delta, Sides sides) {
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(both->pairs.unit_count() * PairBetBytesPerUnit(), "the bound for subjects"));
  const Interval mean = FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    return TwoPartLowerEnd(both->pairs, mirrored, each, work);
  });
  RB_RETURN_IF_ERROR(work.Check());
  promise.confidence = delta.confidence();
  promise.sides = sides;
  return Bound{{2 * mean.lower - 1, 2 * mean.upper - 1}, std::move(promise)};
}

}  // namespace

absl::StatusOr<SubjectOverlap> AllowForSubjects(const SampleOfSubjects& a,
                                                const SampleOfSubjects& b, Work& work,
                                                Figure& difference) {
  // If each row is a subject of its own, with its entry in a map that is half empty.
  constexpr size_t kBytesPerRow = PairTerms::kBytesPerRow + 2 * PairTerms::kBytesPerUnit +
                                  2 * sizeof(std::pair<uint64_t, uint32_t>);
  RB_ASSIGN_OR_RETURN(Work::Lease lease, work.Borrow((a.ids.size() + b.ids.size()) * kBytesPerRow,
                                                     "the subjects of both samples"));
  const auto both = std::make_shared<const BothSamples>(PairsOfBoth(a, b), std::move(lease));
  const auto is_in = [&](int side) -> Eigen::ArrayX<bool> {
    const PairTerms& part = both->pairs.parts()[side];
    return part.positive() + part.negative() > 0;
  };
  const SubjectOverlap overlap{(is_in(0) && is_in(1)).count(), both->pairs.unit_count()};

  const RowDesign& of_a = a.estimate.design();
  const RowDesign& of_b = b.estimate.design();
  if (difference.guaranteed && FixesMasses(of_a) && FixesMasses(of_b)) {
    difference.guaranteed = std::bind_front(
        BoundOnBoth, both,
        PromiseForBoth("two-sample-pair-bet/1", GuaranteeKind::kFiniteSample, of_a, of_b),
        std::ref(work));
  }
  if (overlap.shared == 0) return overlap;
  difference.approximate = nullptr;
  if (const std::optional<double> error = ErrorOfDifference(a.estimate, b.estimate, both->pairs)) {
    difference.approximate = Approximating(
        PromiseForBoth("shared-clustered-delong/1", GuaranteeKind::kApproximate, of_a, of_b),
        [value = difference.value, error = *error](Delta delta, Sides sides) {
          return NormalInterval(value, error, delta, sides, {-1, 1});
        },
        error);
  }
  return overlap;
}

}  // namespace rankbound

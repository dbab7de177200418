#include "core/earlier/designs.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/random.h"
#include "core/base/status.h"
#include "core/bound/dominance.h"
#include "core/certify/split.h"
#include "core/interval/design_guarantee.h"
#include "core/interval/unit_interval.h"
#include "core/metric/auc.h"

namespace rankbound {
namespace {

Seating SeatByHash(const Subjects& subjects, uint64_t cut) {
  std::vector<std::pair<uint64_t, uint32_t>> hashed;
  hashed.reserve(subjects.all().size());
  for (const Subjects::Subject& subject : subjects.all()) {
    hashed.emplace_back(Mix64(Mix64(subject.id) + cut), hashed.size());
  }
  std::sort(hashed.begin(), hashed.end());
  const auto units = static_cast<uint32_t>(hashed.size());
  std::vector<uint32_t> places(units);
  for (uint32_t place = 0; place < units; ++place) places[hashed[place].second] = place;
  Seating seating{.middle = units / 2, .units = units};
  seating.place_of_row.reserve(subjects.of_rows().size());
  for (const uint32_t subject : subjects.of_rows()) seating.place_of_row.push_back(places[subject]);
  return seating;
}

// Versions 2 and 3 cut the subjects into halves by a hash of their names, up to eight times.
absl::StatusOr<Bound> BetBetweenHalves(std::span<const double> scores, double auc,
                                       const RowDesign& design, Delta delta, Work& work) {
  const size_t subjects = design.subjects->all().size();
  const auto by_hash = [&design](size_t cut, std::span<const uint32_t>) {
    return SeatByHash(*design.subjects, cut);
  };
  const SeatedBet bet{UnitStakes::ForSubjects(subjects, /*is_difference=*/false, delta), subjects,
                      std::clamp<size_t>(3200 / subjects, 1, 8), by_hash};
  RB_ASSIGN_OR_RETURN(const Interval interval,
                      SeatedInterval(bet, scores, {}, auc, design, Sides::kLower, work));
  Bound bound{interval, DesignGuarantee("subject-scaled-bet/1", GuaranteeKind::kFiniteSample,
                                        design, delta, Sides::kLower,
                                        {assumption::kNeutralNames, assumption::kScorerFixed})};
  bound.guarantee.Replace(assumption::kSubjectsShareOne, assumption::kSubjectsWeighEqually);
  return bound;
}

// The split of version 1 left each held-out subject with one class.
Bound DominanceOfSubjects(double auc, const Subjects& subjects, Delta delta) {
  const int64_t rarer = std::min(subjects.positive_count(), subjects.negative_count());
  return {DominanceInterval(auc, rarer, delta, Sides::kLower),
          FiniteSampleGuarantee("subject-dominance/1", delta, Sides::kLower,
                                {assumption::kSubjects, assumption::kSubjectTakesDrawnClass,
                                 assumption::kScorerFixed})};
}

}  // namespace

WeightingOptions EarlierWeighting(const Examples& examples, WeightingOptions stated) {
  if (examples.weights.empty() || stated.max_weight) return stated;
  const auto [negatives, positives] = WeightRanges(examples.is_positive, examples.weights);
  if (negatives.width() == 0 && positives.width() == 0) return {.sampled_by_class = true};
  return {.max_weight = negatives.upper, .max_positive_weight = positives.upper};
}

absl::StatusOr<SubjectBound> EarlierSubjectBound(int version, std::span<const double> scores,
                                                 RowDesign design, Delta delta, Work& work) {
  std::vector<double> masses(design.weights.begin(), design.weights.end());
  for (size_t row = 0; row < masses.size(); ++row) {
    const Subjects::Subject& subject = design.subjects->all()[design.subjects->of_rows()[row]];
    masses[row] *= (subject.has_both_classes() ? 0.5 : 1.0) /
                   (design.labels[row] ? subject.positives : subject.negatives);
  }
  design.weights = masses;
  design.weighting.subjects_weigh_equally = true;
  RB_ASSIGN_OR_RETURN(Tally tally, Tally::FromWeights(scores, design.labels, masses, work));
  RB_ASSIGN_OR_RETURN(Bound bound, version == kFirstCertificateVersion
                                       ? DominanceOfSubjects(Auc(tally), *design.subjects, delta)
                                       : BetBetweenHalves(scores, Auc(tally), design, delta, work));
  return SubjectBound{std::move(tally), std::move(bound)};
}

}  // namespace rankbound

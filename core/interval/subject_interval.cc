#include "core/interval/subject_interval.h"

#include <algorithm>

#include "core/base/random.h"
#include "core/base/status.h"
#include "core/interval/ends.h"
#include "core/interval/internal/subject_bet.h"
#include "core/metric/auc.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

// On few subjects the wealth depends on how they are cut, and the mean over cuts is the larger.
size_t CutCount(size_t subjects) { return std::clamp<size_t>(3200 / subjects, 1, 8); }

// Each subject's place when they are ordered by a hash of their ids. It looks at no row.
std::vector<uint32_t> PlacesByHash(const Subjects& subjects, uint64_t cut) {
  std::vector<std::pair<uint64_t, uint32_t>> hashed;
  hashed.reserve(subjects.all().size());
  for (const Subjects::Subject& subject : subjects.all()) {
    hashed.emplace_back(Mix64(Mix64(subject.id) + cut), hashed.size());
  }
  std::sort(hashed.begin(), hashed.end());
  std::vector<uint32_t> places(hashed.size());
  for (uint32_t place = 0; place < hashed.size(); ++place) places[hashed[place].second] = place;
  return places;
}

SubjectCut CutInHalves(std::span<const double> scores, std::span<const uint8_t> labels,
                       const Subjects& subjects, std::span<const uint32_t> order, uint64_t cut) {
  const std::vector<uint32_t> places = PlacesByHash(subjects, cut);
  const auto middle = static_cast<uint32_t>(places.size() / 2);
  SubjectHalf halves[2] = {{.copies = std::vector<double>(middle, 1)},
                           {.copies = std::vector<double>(places.size() - middle, 1)}};
  for (const uint32_t row : order) {
    const uint32_t place = places[subjects.of_rows()[row]];
    SubjectHalf& half = halves[place >= middle];
    (labels[row] ? half.positives : half.negatives)
        .push_back(
            {scores[row], place >= middle ? place - middle : place, subjects.weights()[row]});
  }
  return {halves[0], halves[1]};
}

}  // namespace

absl::StatusOr<Bound> SubjectInterval(std::span<const double> scores,
                                      std::span<const uint8_t> labels, const Subjects& subjects,
                                      Delta delta, Sides sides, Work& work) {
  Bound bound{.guarantee =
                  FiniteSampleGuarantee(kSubjectMethod, delta, sides,
                                        {assumption::kSubjects, assumption::kSubjectsWeighEqually,
                                         assumption::kNeutralNames, assumption::kScorerFixed})};
  RB_ASSIGN_OR_RETURN(const double auc, [&]() -> absl::StatusOr<double> {
    RB_ASSIGN_OR_RETURN(const Tally tally,
                        Tally::FromWeights(scores, labels, subjects.weights(), work));
    return Auc(tally);
  }());
  const size_t subject_count = subjects.all().size();
  if (subject_count < 2) return bound;

  const size_t cut_count = CutCount(subject_count);
  const size_t bytes_per_cut =
      scores.size() * OutcomeTable::BytesPerEntry() +
      subject_count * SubjectBetBytesPerSubject(subject_count, DeltaPerSide(delta, sides));
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(cut_count * bytes_per_cut + scores.size() * sizeof(OutcomeTable::Entry),
                  "the bound for subjects"));
  const std::vector<uint32_t> order = AscendingOrder(scores);
  std::vector<SubjectCut> cuts;
  while (cuts.size() < cut_count) {
    cuts.push_back(CutInHalves(scores, labels, subjects, order, cuts.size()));
  }
  bound.interval = FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    return SubjectBetLowerEnd(cuts, mirrored ? 1 - auc : auc, mirrored, each, work);
  });
  RB_RETURN_IF_ERROR(work.Check());
  return bound;
}

}  // namespace rankbound

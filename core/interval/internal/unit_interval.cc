#include "core/interval/internal/unit_interval.h"

#include <algorithm>

#include "core/base/random.h"
#include "core/base/status.h"
#include "core/interval/ends.h"
#include "core/interval/internal/design_guarantee.h"
#include "core/interval/internal/unit_bet.h"
#include "core/interval/subject_interval.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

constexpr std::string_view kWeightedMethod = "weighted-scaled-bet/1";

// A scorer's rows from the lowest score up. With a sign of -1 its outcomes are turned round.
struct SortedScorer {
  SortedScorer(std::span<const double> its_scores, double its_sign)
      : scores(its_scores), sign(its_sign), order(AscendingOrder(scores)) {
    if (sign < 0) std::reverse(order.begin(), order.end());
  }

  std::span<const double> scores;
  double sign;
  std::vector<uint32_t> order;
};

// The units in a line, of which those before `middle` form the first side.
struct Seating {
  std::vector<uint32_t> place_of_row;
  uint32_t middle = 0;
  uint32_t units = 0;
};

// On few subjects the wealth depends on how they are cut, and the mean over cuts is the larger.
size_t CutCount(size_t subjects) { return std::clamp<size_t>(3200 / subjects, 1, 8); }

// Subjects are ordered by a hash of their ids, which looks at no row.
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

// The rarer class is the first side. Places follow the scores only so that memory is read in order.
Seating SeatByClass(std::span<const uint8_t> labels, std::span<const uint32_t> order) {
  const auto units = static_cast<uint32_t>(labels.size());
  const auto negatives = static_cast<uint32_t>(std::count(labels.begin(), labels.end(), 0));
  const bool positives_are_rarer = units - negatives <= negatives;
  Seating seating{std::vector<uint32_t>(units), std::min(negatives, units - negatives), units};
  uint32_t next[2] = {0, seating.middle};
  for (const uint32_t row : order) {
    seating.place_of_row[row] = next[(labels[row] != 0) != positives_are_rarer]++;
  }
  return seating;
}

UnitCut CutAt(const Seating& seating, std::span<const SortedScorer> scorers,
              const RowDesign& design) {
  UnitSide sides[2] = {{.copies = std::vector<double>(seating.middle, 1)},
                       {.copies = std::vector<double>(seating.units - seating.middle, 1)}};
  const std::span<const double> masses = design.masses();
  for (const SortedScorer& scorer : scorers) {
    for (UnitSide& side : sides) side.by_scorer.emplace_back();
    for (const uint32_t row : scorer.order) {
      const uint32_t place = seating.place_of_row[row];
      const bool is_second = place >= seating.middle;
      UnitSide::Rows& rows = sides[is_second].by_scorer.back();
      (design.labels[row] ? rows.positives : rows.negatives)
          .push_back({scorer.sign * scorer.scores[row], is_second ? place - seating.middle : place,
                      masses[row]});
    }
  }
  return {sides[0], sides[1]};
}

// For the mean outcome under `a` or, if `b` is given, for (1 + outcome A - outcome B) / 2.
absl::StatusOr<Interval> MeanOutcomeInterval(std::span<const double> a, std::span<const double> b,
                                             double estimate, const RowDesign& design, Delta delta,
                                             Sides sides, Work& work) {
  const Subjects* subjects = design.subjects;
  const size_t units = subjects != nullptr ? subjects->all().size() : a.size();
  if (units < 2) return Interval{};
  const auto negatives =
      static_cast<double>(std::count(design.labels.begin(), design.labels.end(), 0));
  const Delta each = DeltaPerSide(delta, sides);
  const UnitStakes stakes =
      subjects != nullptr
          ? UnitStakes::ForSubjects(units, !b.empty(), each)
          : UnitStakes::ForWeightedRows(units - negatives, negatives, !b.empty(), each);
  const size_t cut_count = subjects != nullptr ? CutCount(units) : 1;
  const size_t entries = a.size() + b.size();
  const size_t bytes_per_cut =
      entries * OutcomeTable::BytesPerEntry() + units * UnitBetBytesPerUnit(stakes, units);
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(cut_count * bytes_per_cut +
                      entries * (sizeof(OutcomeTable::Entry) + 2 * sizeof(uint32_t)),
                  "the bound for weights and subjects"));

  std::vector<SortedScorer> scorers;
  scorers.emplace_back(a, 1);
  if (!b.empty()) scorers.emplace_back(b, -1);
  std::vector<UnitCut> cuts;
  while (cuts.size() < cut_count) {
    const Seating seating = subjects != nullptr ? SeatByHash(*subjects, cuts.size())
                                                : SeatByClass(design.labels, scorers[0].order);
    cuts.push_back(CutAt(seating, scorers, design));
  }
  const Interval interval = FromLowerEnds(delta, sides, [&](bool mirrored, Delta) {
    return UnitBetLowerEnd(cuts, stakes, mirrored ? 1 - estimate : estimate, mirrored, work);
  });
  RB_RETURN_IF_ERROR(work.Check());
  return interval;
}

Guarantee UnitGuarantee(const RowDesign& design, Delta delta, Sides sides, Assumption scorers) {
  constexpr GuaranteeKind kKind = GuaranteeKind::kFiniteSample;
  if (design.subjects == nullptr) {
    return DesignGuarantee(kWeightedMethod, kKind, design, delta, sides, {scorers});
  }
  return DesignGuarantee(kSubjectMethod, kKind, design, delta, sides,
                         {assumption::kNeutralNames, scorers});
}

}  // namespace

absl::StatusOr<Bound> UnitInterval(std::span<const double> scores, double auc,
                                   const RowDesign& design, Delta delta, Sides sides, Work& work) {
  RB_ASSIGN_OR_RETURN(const Interval interval,
                      MeanOutcomeInterval(scores, {}, auc, design, delta, sides, work));
  return Bound{interval, UnitGuarantee(design, delta, sides, assumption::kScorerFixed)};
}

absl::StatusOr<Bound> PairedUnitInterval(std::span<const double> a, std::span<const double> b,
                                         double difference, const RowDesign& design, Delta delta,
                                         Sides sides, Work& work) {
  RB_ASSIGN_OR_RETURN(const Interval unit,
                      MeanOutcomeInterval(a, b, (1 + difference) / 2, design, delta, sides, work));
  Bound bound{{2 * unit.lower - 1, 2 * unit.upper - 1},
              UnitGuarantee(design, delta, sides, assumption::kScorersFixed)};
  bound.guarantee.method.insert(0, "paired-");
  return bound;
}

}  // namespace rankbound

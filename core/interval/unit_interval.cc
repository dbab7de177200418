#include "core/interval/unit_interval.h"

#include <algorithm>
#include <deque>

#include "core/base/delta.h"
#include "core/base/status.h"
#include "core/bound/censored_bet.h"
#include "core/bound/pair_bet.h"
#include "core/bound/unit_cut.h"
#include "core/interval/design_guarantee.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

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

absl::StatusOr<Interval> WeightedRowsInterval(std::span<const double> a, std::span<const double> b,
                                              double estimate, const RowDesign& design, Delta delta,
                                              Sides sides, Work& work) {
  const auto negatives =
      static_cast<double>(std::count(design.labels.begin(), design.labels.end(), 0));
  const auto by_class = [&design](size_t, std::span<const uint32_t> order) {
    return SeatByClass(design.labels, order);
  };
  const UnitStakes stakes = UnitStakes::ForWeightedRows(a.size() - negatives, negatives, !b.empty(),
                                                        DeltaPerSide(delta, sides));
  return SeatedInterval({stakes, a.size(), 1, by_class}, a, b, estimate, design, sides, work);
}

absl::StatusOr<Interval> SubjectsInterval(std::span<const double> a, std::span<const double> b,
                                          const RowDesign& design, Delta delta, Sides sides,
                                          Work& work) {
  const size_t subjects = design.subjects->all().size();
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow((a.size() + b.size()) * PairTerms::kBytesPerRow +
                                      subjects * PairBetBytesPerUnit(),
                                  "the bound for subjects"));
  const PairTerms terms({design.labels, design.masses(), design.subjects->of_rows(), subjects}, a,
                        b);
  // The largest p_s q_t + p_t q_s, if each p is at most this and each p + q at most 1.
  const double p = design.weighting.most_positive_mass();
  const double pair_cap = std::max(p, 2 * p * (1 - p));
  const Interval interval = FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    return design.holds_sizes_fixed() ? FixedSizesLowerEnd(terms, mirrored, each, work)
                                      : PopulationLowerEnd(terms, pair_cap, mirrored, each, work);
  });
  RB_RETURN_IF_ERROR(work.Check());
  return interval;
}

// The pairs of the rows whose label at the horizon is known.
PairTerms PairsAtHorizon(std::span<const double> a, std::span<const double> b,
                         const RowDesign& design) {
  constexpr uint32_t kNotSeen = UINT32_MAX;
  const Subjects* subjects = design.subjects;
  std::vector<uint32_t> unit_of_subject(subjects != nullptr ? subjects->all().size() : 0, kNotSeen);
  std::vector<uint8_t> labels;
  std::vector<double> masses, known_a, known_b;
  std::vector<uint32_t> units;
  uint32_t unit_count = 0;
  // Units follow the scores only so that memory is read in order.
  for (const uint32_t row : AscendingOrder(a)) {
    if (design.weights[row] == 0) continue;
    uint32_t unit = unit_count;
    if (subjects != nullptr) {
      uint32_t& known = unit_of_subject[subjects->of_rows()[row]];
      unit = known = std::min(known, unit);
    }
    unit_count += unit == unit_count;
    units.push_back(unit);
    labels.push_back(design.labels[row]);
    masses.push_back(design.weights[row]);
    known_a.push_back(a[row]);
    if (!b.empty()) known_b.push_back(b[row]);
  }
  return {{labels, masses, units, unit_count}, known_a, known_b};
}

absl::StatusOr<Interval> HorizonInterval(std::span<const double> a, std::span<const double> b,
                                         const RowDesign& design, Delta delta, Sides sides,
                                         Work& work) {
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow((a.size() + b.size()) * 2 * PairTerms::kBytesPerRow +
                                      a.size() * PairBetBytesPerUnit(),
                                  "the bound at the horizon"));
  const PairTerms terms = PairsAtHorizon(a, b, design);
  const CensoredRows rows = CensoredRows::Of(design.weights);
  const Interval interval = FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    return design.holds_times_fixed ? FixedSizesLowerEnd(terms, mirrored, each, work)
                                    : CensoredAucLowerEnd(terms, rows, mirrored, each, work);
  });
  RB_RETURN_IF_ERROR(work.Check());
  return interval;
}

absl::StatusOr<Interval> MeanOutcomeInterval(std::span<const double> a, std::span<const double> b,
                                             double estimate, const RowDesign& design, Delta delta,
                                             Sides sides, Work& work) {
  if (design.has_censoring_weights) return HorizonInterval(a, b, design, delta, sides, work);
  return design.subjects != nullptr
             ? SubjectsInterval(a, b, design, delta, sides, work)
             : WeightedRowsInterval(a, b, estimate, design, delta, sides, work);
}

Guarantee UnitGuarantee(const RowDesign& design, Delta delta, Sides sides, Assumption scorers) {
  const char* method = design.holds_times_fixed       ? "fixed-times-horizon-auc/1"
                       : design.has_censoring_weights ? "horizon-auc/1"
                       : design.subjects == nullptr   ? "weighted-scaled-bet/1"
                       : design.holds_sizes_fixed()   ? "pair-bet/1"
                                                      : "population-pair-bet/1";
  return DesignGuarantee(method, GuaranteeKind::kFiniteSample, design, delta, sides, {scorers});
}

}  // namespace

absl::StatusOr<Interval> SeatedInterval(const SeatedBet& bet, std::span<const double> a,
                                        std::span<const double> b, double estimate,
                                        const RowDesign& design, Sides sides, Work& work) {
  if (bet.units < 2) return Interval{};
  const size_t entries = a.size() + b.size();
  const size_t bytes_per_cut = entries * OutcomeTable::BytesPerEntry() +
                               bet.units * UnitBetBytesPerUnit(bet.stakes, bet.units);
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(bet.seatings * bytes_per_cut +
                      entries * (sizeof(OutcomeTable::Entry) + 2 * sizeof(uint32_t)),
                  "the bound for weights and subjects"));

  std::vector<SortedScorer> scorers;
  scorers.emplace_back(a, 1);
  if (!b.empty()) scorers.emplace_back(b, -1);
  std::deque<UnitCut> cuts;
  std::vector<const UnitFactors*> factors;
  while (cuts.size() < bet.seatings) {
    cuts.push_back(CutAt(bet.seat(cuts.size(), scorers[0].order), scorers, design));
    factors.push_back(&cuts.back());
  }
  const Interval interval = FromLowerEnds(bet.stakes.delta(), sides, [&](bool mirrored, Delta) {
    return UnitBetLowerEnd(factors, bet.stakes, mirrored ? 1 - estimate : estimate, mirrored, work);
  });
  RB_RETURN_IF_ERROR(work.Check());
  return interval;
}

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

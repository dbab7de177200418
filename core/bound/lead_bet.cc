#include "core/bound/lead_bet.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/container/flat_hash_map.h"
#include "core/base/parallel.h"
#include "core/base/search.h"
#include "core/base/status.h"
#include "core/bound/outcome_table.h"
#include "core/bound/scaled_product.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

// One class's rows, with those that fare alike against the whole other class given once. That keeps
// the table small when one class is rare, and its order does not depend on that of the rows.
class DistinctRows {
 public:
  DistinctRows(const PairedBet::Scorer& a, const PairedBet::Scorer& b, const RowDesign& design,
               bool positive) {
    using Gaps = std::pair<uint64_t, uint64_t>;
    absl::flat_hash_map<Gaps, Kind> by_gaps;
    for (size_t row = 0; row < design.labels.size(); ++row) {
      const double copies = design.counts.empty() ? 1 : design.counts[row];
      if ((design.labels[row] != 0) != positive || copies == 0) continue;
      const Gaps gaps = {OrderKey(a.gaps[row]), OrderKey(b.gaps[row])};
      by_gaps.try_emplace(gaps, Kind{gaps, {a.scores[row], b.scores[row]}}).first->second.copies +=
          copies;
    }
    kinds_.reserve(by_gaps.size());
    for (const auto& [gaps, kind] : by_gaps) kinds_.push_back(kind);
    std::sort(kinds_.begin(), kinds_.end(),
              [](const Kind& x, const Kind& y) { return x.gaps < y.gaps; });
    for (const Kind& kind : kinds_) copies_.push_back(kind.copies);
  }

  std::span<const double> copies() const { return copies_; }
  double count() const { return std::reduce(copies_.begin(), copies_.end()); }

  // Their scores by one scorer, times `sign`, from the lowest up.
  std::vector<OutcomeTable::Entry> Entries(int scorer, double sign) const {
    std::vector<double> scores;
    scores.reserve(kinds_.size());
    for (const Kind& kind : kinds_) scores.push_back(sign * kind.scores[scorer]);
    std::vector<OutcomeTable::Entry> entries;
    entries.reserve(scores.size());
    for (const uint32_t unit : AscendingOrder(scores)) entries.push_back({scores[unit], unit});
    return entries;
  }

  // A kind is held in the map, with its key and spare room, and then in a list.
  static constexpr size_t BytesPerKind() { return 4 * sizeof(Kind); }

 private:
  struct Kind {
    std::pair<uint64_t, uint64_t> gaps;
    std::array<double, 2> scores;
    double copies = 0;
  };
  std::vector<Kind> kinds_;
  std::vector<double> copies_;
};

}  // namespace

// a = min(0.97, sqrt(2 ln(1/delta) / (1/n + 1/m)) / (k sigma)) is the ideal size if the placements
// of the lead have the deviation sigma. The three sizes run from unrelated scorers to near copies.
LeadBet::LeadBet(double rarer, double others, Delta delta) : pairs_(rarer) {
  constexpr double kLargestBet = 0.97;
  constexpr std::pair<double, double> kDeviationsAndShares[] = {
      {0.22, 0.45}, {0.10, 0.4}, {0.03, 0.15}};
  const double scale = std::sqrt(-2 * std::log(delta.value()) / (1 / rarer + 1 / others)) / rarer;
  for (const auto& [deviation, share] : kDeviationsAndShares) {
    const double size = std::min(kLargestBet, scale / deviation);
    if (bets_.empty() || bets_.back().size < size) bets_.push_back({.size = size});
    bets_.back().share += share;
  }
}

absl::StatusOr<LeadBet> LeadBet::Place(const PairedBet::Scorer& a, const PairedBet::Scorer& b,
                                       const RowDesign& design, Delta delta, Work& work) {
  // Against f rows of the other class, a row has one of 2f + 1 placements under each scorer.
  const size_t size = design.labels.size();
  const size_t negatives = std::count(design.labels.begin(), design.labels.end(), 0);
  const size_t fewer = std::min(negatives, size - negatives);
  const auto most_kinds =
      static_cast<size_t>(std::min<double>(size, fewer + std::pow(2.0 * fewer + 1, 2)));
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(most_kinds * (DistinctRows::BytesPerKind() + 2 * OutcomeTable::BytesPerEntry()),
                  "comparing two scorers"));
  DistinctRows rows(a, b, design, /*positive=*/true);
  DistinctRows columns(a, b, design, /*positive=*/false);
  // The rarer class gives the rows, and a negative row wins by scoring lower.
  const double sign = rows.count() <= columns.count() ? 1 : -1;
  if (sign < 0) std::swap(rows, columns);
  const OutcomeTable under_a(rows.Entries(0, sign), columns.Entries(0, sign));
  const OutcomeTable under_b(rows.Entries(1, sign), columns.Entries(1, sign));

  LeadBet result(rows.count(), columns.count(), delta);
  ParallelFor(2 * result.bets_.size(), [&](size_t run) {
    if (!work.Check().ok()) return;
    Bet& bet = result.bets_[run / 2];
    const double on_a = run % 2 == 0 ? bet.size : -bet.size;
    std::vector<double> scratch;
    const auto add_gains = [&](std::span<const double> in, std::span<double> out) {
      under_a.AddProduct(on_a, in, out, scratch);
      under_b.AddProduct(-on_a, in, out, scratch);
    };
    const auto add_transposed_gains = [&](std::span<const double> in, std::span<double> out) {
      under_a.AddTransposedProduct(on_a, in, out, scratch);
      under_b.AddTransposedProduct(-on_a, in, out, scratch);
    };
    std::vector<double> scales(columns.copies().size(), 1);
    bet.log_product[run % 2] = LogScaledProduct(
        {rows.copies(), columns.copies(), 1 - bet.size, add_gains, add_transposed_gains}, scales);
  });
  RB_RETURN_IF_ERROR(work.Check());
  return result;
}

double LeadBet::LowerEnd(bool mirrored, Delta delta) const {
  return LastRuledOut(-1, 1, [&](double difference) {
    double wealth = 0;
    for (const Bet& bet : bets_) {
      wealth += bet.share *
                std::exp(bet.log_product[mirrored] - pairs_ * std::log1p(bet.size * difference));
    }
    return wealth * delta.value() >= 1;
  });
}

}  // namespace rankbound

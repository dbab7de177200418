#include "core/interval/paired_bet.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/bisect.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/status.h"
#include "core/interval/ends.h"
#include "core/interval/guaranteed.h"
#include "core/interval/paired_block.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

// Blocks of this size stay in the cache, and lose nothing measurable against one large block.
constexpr size_t kBlockRows = 2048;
constexpr size_t kBlockColumns = 32'768;

struct ShuffledClasses {
  std::vector<ScorePair> rows;  // The rarer class.
  std::vector<ScorePair> columns;
};

ShuffledClasses ShuffleFromCanonicalOrder(std::span<const double> a, std::span<const double> b,
                                          const RowDesign& design, std::array<size_t, 2> sizes) {
  const bool rows_are_positives = sizes[1] <= sizes[0];
  // A negative row wins by scoring lower.
  const double sign = rows_are_positives ? 1 : -1;
  std::array<std::vector<ScorePair>, 2> classes;
  for (const int label : {0, 1}) classes[label].reserve(sizes[label]);
  for (const uint32_t row : AscendingOrder(a)) {
    std::vector<ScorePair>& pairs = classes[design.labels[row] != 0];
    const size_t copies = design.counts.empty() ? 1 : static_cast<size_t>(design.counts[row]);
    for (size_t copy = 0; copy < copies; ++copy) pairs.push_back({sign * a[row], sign * b[row]});
  }
  ParallelFor(2, [&](size_t label) {
    std::vector<ScorePair>& pairs = classes[label];
    for (auto begin = pairs.begin(), end = begin; begin != pairs.end(); begin = end) {
      while (end != pairs.end() && (*end)[0] == (*begin)[0]) ++end;
      if (end - begin > 1) std::sort(begin, end);
    }
    Random(/*seed=*/1, label).Shuffle(std::span(pairs));
  });
  return {std::move(classes[rows_are_positives]), std::move(classes[!rows_are_positives])};
}

std::span<const ScorePair> EvenPart(std::span<const ScorePair> all, size_t part, size_t parts) {
  const size_t begin = all.size() * part / parts;
  return all.subspan(begin, std::min(all.size() * (part + 1) / parts - begin, 2 * kBlockColumns));
}

double LogMeanEstimate(const PairedBlock& block, double bet, size_t repeats, Random random) {
  std::vector<double> logs(repeats);
  for (double& value : logs) value = block.LogProductEstimate(bet, random);
  const double largest = *std::max_element(logs.begin(), logs.end());
  double sum = 0;
  for (const double value : logs) sum += std::exp(value - largest);
  return largest + std::log(sum / static_cast<double>(repeats));
}

}  // namespace

// Each bet is the ideal one for some deviation of the lead, from unrelated scorers down to
// near copies, and gets a share of the wealth.
std::vector<PairedBet::Bet> PairedBet::Sized(double rows, double columns, Delta delta) {
  constexpr double kLargestBet = 0.97;
  constexpr std::pair<double, double> kDeviationsAndShares[] = {
      {0.22, 0.45}, {0.10, 0.4}, {0.03, 0.15}};
  const double scale = std::sqrt(-2 * std::log(delta.value()) / (1 / rows + 1 / columns)) / rows;
  std::vector<Bet> bets;
  for (const auto& [deviation, share] : kDeviationsAndShares) {
    const double size = std::min(kLargestBet, scale / deviation);
    if (bets.empty() || bets.back().size < size) bets.push_back({.size = size});
    bets.back().share += share;
  }
  return bets;
}

absl::StatusOr<PairedBet> PairedBet::Place(std::span<const double> scores_a,
                                           std::span<const double> scores_b,
                                           const RowDesign& design, Delta delta_per_side,
                                           Work& work) {
  std::array<size_t, 2> sizes{};
  for (size_t row = 0; row < design.labels.size(); ++row) {
    sizes[design.labels[row] != 0] +=
        design.counts.empty() ? 1 : static_cast<size_t>(design.counts[row]);
  }
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow((sizes[0] + sizes[1]) * sizeof(ScorePair) + 4 * scores_a.size(),
                                  "comparing two scorers"));
  const ShuffledClasses shuffled = ShuffleFromCanonicalOrder(scores_a, scores_b, design, sizes);
  const size_t rows = shuffled.rows.size();
  const size_t columns = shuffled.columns.size();
  const size_t blocks =
      std::clamp<size_t>(std::max(rows / kBlockRows, columns / kBlockColumns), 1, rows);
  const size_t repeats = std::clamp<size_t>(8192 / (rows + columns / 16), 1, 32);
  std::vector<Bet> bets = Sized(rows, columns, delta_per_side);

  const size_t runs = 2 * bets.size();
  std::vector<double> logs(blocks * runs);
  ParallelFor(blocks, [&](size_t index) {
    if (!work.Check().ok()) return;
    const PairedBlock block(EvenPart(shuffled.rows, index, blocks),
                            EvenPart(shuffled.columns, index, blocks));
    ParallelFor(runs, [&](size_t run) {
      const double bet = run % 2 == 0 ? bets[run / 2].size : -bets[run / 2].size;
      const size_t task = index * runs + run;
      logs[task] = LogMeanEstimate(block, bet, repeats, Random(/*seed=*/2, task));
    });
  });
  RB_RETURN_IF_ERROR(work.Check());
  for (size_t task = 0; task < logs.size(); ++task) {
    bets[task % runs / 2].log_product[task % 2] += logs[task];
  }
  return PairedBet(std::move(bets), rows);
}

Bound PairedBet::Difference(Delta delta, Sides sides) const {
  // On the scale (1 + difference) / 2.
  const Interval unit = FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    return LastRuledOut(0, 1, [&](double position) {
      double wealth = 0;
      for (const Bet& bet : bets_) {
        wealth += bet.share * std::exp(bet.log_product[mirrored] -
                                       pairs_ * std::log1p(bet.size * (2 * position - 1)));
      }
      return wealth * each.value() >= 1;
    });
  });
  return {.interval = {2 * unit.lower - 1, 2 * unit.upper - 1},
          .guarantee = {.method = "paired-bet/1",
                        .confidence = delta.confidence(),
                        .sides = sides,
                        .kind = GuaranteeKind::kFiniteSample,
                        .assumptions = {kIndependentRows,
                                        "No scorer was trained, tuned or chosen on these rows.",
                                        kIncludesDraws}}};
}

}  // namespace rankbound

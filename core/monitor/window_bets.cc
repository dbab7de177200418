#include "core/monitor/window_bets.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "core/base/search.h"
#include "core/bound/matching_product.h"
#include "core/bound/outcome_table.h"
#include "core/bound/scaled_product.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

// The `a` of a pair's factor 1 + a * outcome, and the share of the starting money bet at it.
struct WindowStake {
  double size;
  double share;
};

// The seven stakes from 8 down have a ninth of the money each. The larger ones serve an AUC near 0
// or 1, and the smaller ones keep the band shrinking over billions of rows; each of those has half
// as much as its neighbour.
constexpr auto kAucStakes = [] {
  std::array<WindowStake, WindowBets::kStakes> stakes = {};
  for (int j = 0; j < WindowBets::kStakes; ++j) {
    stakes[j] = {WindowBets::AucStake(j), 1.0 / 9 / (1 << std::max({3 - j, 0, j - 9}))};
  }
  return stakes;
}();

// A lead can be -1, so these stay below 1. Stored sums depend on them.
constexpr std::array<WindowStake, 6> kLeadStakes = {
    {{0.9, 0.3}, {0.45, 0.25}, {0.2, 0.2}, {0.08, 0.15}, {0.03, 0.06}, {0.01, 0.04}}};

// The largest t at which the sum of share * P(a) / (1 + a t)^K is at least 1 / delta.
double LowerEndOfWindows(std::span<const WindowStake> stakes, std::span<const double> log_products,
                         double pairs, Interval range, Delta delta) {
  const auto too_low = [&](double mean) {
    double wealth = 0;
    for (size_t j = 0; j < stakes.size(); ++j) {
      wealth +=
          stakes[j].share * std::exp(log_products[j] - pairs * std::log1p(stakes[j].size * mean));
    }
    return wealth * delta.value() >= 1;
  };
  return LastRuledOut(range.lower, range.upper, too_low, /*halvings=*/24);
}

// The exact product gains the most on small windows, where the large stakes are the ones that pay.
WindowBets::LogProducts LogProductsOf(const ScoreSample& window, bool mirrored) {
  constexpr int64_t kMostPairsForExactProduct = 1000;
  const TwoMomentProduct rough(PairMomentsOf(window), mirrored);
  std::optional<ExactProduct> exact;
  if (window.rarer_count() <= kMostPairsForExactProduct)
    exact.emplace(window, mirrored, /*near=*/2);
  WindowBets::LogProducts logs = {};
  for (int j = 0; j < WindowBets::kStakes; ++j) {
    const double a = WindowBets::AucStake(j);
    logs[j] = exact ? std::max(rough.Log(a), exact->Log(a)) : rough.Log(a);
  }
  return logs;
}

std::vector<OutcomeTable::Entry> EntriesBy(double ScorePair::* scorer,
                                           std::span<const ScorePair> rows, double sign) {
  std::vector<double> scores;
  scores.reserve(rows.size());
  for (const ScorePair& row : rows) scores.push_back(sign * (row.*scorer));
  std::vector<OutcomeTable::Entry> entries;
  entries.reserve(rows.size());
  for (const uint32_t unit : AscendingOrder(scores)) entries.push_back({scores[unit], unit});
  return entries;
}

}  // namespace

WindowBets& WindowBets::operator+=(const WindowBets& more) {
  pairs += more.pairs;
  outcomes += more.outcomes;
  for (int j = 0; j < kStakes; ++j) {
    on_high[j] += more.on_high[j];
    on_low[j] += more.on_low[j];
  }
  return *this;
}

WindowBets BetOnAuc(const ScoreSample& window) {
  const auto pairs = static_cast<double>(window.rarer_count());
  return {.pairs = pairs,
          .outcomes = pairs * Auc(window),
          .on_high = LogProductsOf(window, /*mirrored=*/false),
          .on_low = LogProductsOf(window, /*mirrored=*/true)};
}

// P is least if all the waiting rows join the larger class and lose no pair.
WindowBets::LogProducts LeastOnLow(const ScoreSample& labelled, double waiting) {
  const bool more_positives = labelled.positive_count() > labelled.negative_count();
  std::vector<double> ranks = {more_positives ? HUGE_VAL : -HUGE_VAL};
  std::vector<uint8_t> labels = {more_positives};
  std::vector<double> counts = {waiting};
  for (const ScoreGroup& group : labelled.groups()) {
    ranks.insert(ranks.end(), 2, static_cast<double>(ranks.size()));
    labels.insert(labels.end(), {1, 0});
    counts.insert(counts.end(), {group.positives, group.negatives});
  }
  Work charged_by_the_caller;
  const auto padded = ScoreSample::FromCounts(ranks, labels, counts, charged_by_the_caller);
  return padded.ok() ? LogProductsOf(*padded, /*mirrored=*/true) : WindowBets::LogProducts();
}

Interval AucBand(const WindowBets& bets, Delta delta) {
  if (bets.pairs == 0) return {};
  const Delta each = delta.Split(2);
  return {LowerEndOfWindows(kAucStakes, bets.on_high, bets.pairs, {0, bets.Mean()}, each),
          1 - LowerEndOfWindows(kAucStakes, bets.on_low, bets.pairs, {0, 1 - bets.Mean()}, each)};
}

WindowBets BetOnLead(std::span<ScorePair> positives, std::span<ScorePair> negatives) {
  if (positives.empty() || negatives.empty()) return {};
  // So that rounding does not depend on the order in which the rows came.
  std::sort(positives.begin(), positives.end());
  std::sort(negatives.begin(), negatives.end());
  // The rarer class gives the rows, and a negative row wins by scoring lower.
  const double sign = positives.size() <= negatives.size() ? 1 : -1;
  const std::span<const ScorePair> rows = sign > 0 ? positives : negatives;
  const std::span<const ScorePair> columns = sign > 0 ? negatives : positives;
  const auto table_of = [&](double ScorePair::* scorer) {
    return OutcomeTable(EntriesBy(scorer, rows, sign), EntriesBy(scorer, columns, sign));
  };
  const OutcomeTable challenger = table_of(&ScorePair::challenger);
  const OutcomeTable champion = table_of(&ScorePair::champion);
  const std::vector<double> ones(columns.size(), 1);

  double size = 1;
  std::vector<double> scratch;
  const auto add_gains = [&](std::span<const double> in, std::span<double> out) {
    challenger.AddProduct(size, in, out, scratch);
    champion.AddProduct(-size, in, out, scratch);
  };
  const auto add_transposed_gains = [&](std::span<const double> in, std::span<double> out) {
    challenger.AddTransposedProduct(size, in, out, scratch);
    champion.AddTransposedProduct(-size, in, out, scratch);
  };
  std::vector<double> leads(rows.size());
  add_gains(ones, leads);
  WindowBets bets = {.pairs = static_cast<double>(rows.size()),
                     .outcomes = std::accumulate(leads.begin(), leads.end(), 0.0) /
                                 static_cast<double>(columns.size())};
  for (size_t j = 0; j < kLeadStakes.size(); ++j) {
    for (const bool on_high : {true, false}) {
      size = on_high ? kLeadStakes[j].size : -kLeadStakes[j].size;
      std::vector<double> scales = ones;
      (on_high ? bets.on_high : bets.on_low)[j] =
          LogScaledProduct({std::span(ones).first(rows.size()), ones, 1 - kLeadStakes[j].size,
                            add_gains, add_transposed_gains},
                           scales);
    }
  }
  return bets;
}

// A new row can undo a factor of 1 + a, bring one of 1 - a, and add a pair that costs 1 + a.
WindowBets LeadWhateverTheLabels(WindowBets bets, double waiting) {
  for (size_t j = 0; j < kLeadStakes.size(); ++j) {
    const double a = kLeadStakes[j].size;
    const double worst = waiting * (2 * std::log1p(a) - std::log1p(-a));
    bets.on_high[j] -= worst;
    bets.on_low[j] -= worst;
  }
  return bets;
}

Interval LeadBand(const WindowBets& bets, Delta delta) {
  if (bets.pairs == 0) return {-1, 1};
  const Delta each = delta.Split(2);
  return {LowerEndOfWindows(kLeadStakes, bets.on_high, bets.pairs, {-1, bets.Mean()}, each),
          -LowerEndOfWindows(kLeadStakes, bets.on_low, bets.pairs, {-1, -bets.Mean()}, each)};
}

}  // namespace rankbound

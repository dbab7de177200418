#include "core/interval/paired_block.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/sample/sort.h"

namespace rankbound {
namespace {

// A Fenwick tree.
class PrefixSums {
 public:
  explicit PrefixSums(std::vector<uint32_t> values) : tree_(std::move(values)) {
    for (size_t place = 0; place < tree_.size(); ++place) {
      const size_t parent = place | (place + 1);
      if (parent < tree_.size()) tree_[parent] += tree_[place];
    }
  }

  int64_t Before(uint32_t end) const {
    int64_t sum = 0;
    for (; end > 0; end &= end - 1) sum += tree_[end - 1];
    return sum;
  }

  void Subtract(size_t place, uint32_t value) {
    for (; place < tree_.size(); place |= place + 1) tree_[place] -= value;
  }

 private:
  std::vector<uint32_t> tree_;
};

}  // namespace

PairedBlock::PairedBlock(std::span<const ScorePair> rows, std::span<const ScorePair> columns)
    : cuts_(rows.size()), ranks_(columns.size()), column_leads_(columns.size()) {
  Rank(0, rows, columns);
  Rank(1, rows, columns);
}

void PairedBlock::Rank(int scorer, std::span<const ScorePair> rows,
                       std::span<const ScorePair> columns) {
  // Rows come first, so that they also come first within a tie.
  std::vector<double> scores;
  scores.reserve(rows.size() + columns.size());
  for (const ScorePair& row : rows) scores.push_back(row[scorer]);
  for (const ScorePair& column : columns) scores.push_back(column[scorer]);
  const std::vector<uint32_t> order = AscendingOrder(scores);
  const auto row_count = static_cast<double>(rows.size());
  double rows_above = row_count;
  uint32_t rank = 0;
  for (size_t place = 0; place < order.size();) {
    const double score = scores[order[place]];
    const auto is_level = [&] { return place < order.size() && scores[order[place]] == score; };
    const size_t first_row = place;
    while (is_level() && order[place] < rows.size()) ++place;
    const std::span<const uint32_t> level_rows(order.data() + first_row, place - first_row);
    rows_above -= static_cast<double>(level_rows.size());
    const double outcome = (rows_above + 0.5 * static_cast<double>(level_rows.size())) / row_count;
    const uint32_t below = rank;
    for (; is_level(); ++place) {
      ranks_[order[place] - rows.size()][scorer] = rank++;
      column_leads_[order[place] - rows.size()] += scorer == 0 ? outcome : -outcome;
    }
    for (const uint32_t row : level_rows) cuts_[row][scorer] = {below, rank};
  }
}

// Any positive weights leave the estimate unbiased. These hold back the columns that later rows
// will want too, which removes most of its variance.
std::vector<uint32_t> PairedBlock::ColumnWeights(double bet) const {
  const auto columns = static_cast<double>(ranks_.size());
  const double mean = std::accumulate(column_leads_.begin(), column_leads_.end(), 0.0) / columns;
  const double used = static_cast<double>(cuts_.size()) / columns;
  const double scarcity = used / (2 - used) * bet / (1 + bet * mean);
  std::vector<uint32_t> weights;
  weights.reserve(ranks_.size());
  for (const double lead : column_leads_) {
    weights.push_back(
        static_cast<uint32_t>(256 / std::clamp(1 + scarcity * (lead - mean), 0.5, 2.0)));
  }
  return weights;
}

// Sequential importance sampling: each row takes a free column with a chance in proportion to the
// column's weight times the pair's factor.
double PairedBlock::LogProductEstimate(double bet, Random& random) const {
  const std::vector<uint32_t> weights = ColumnWeights(bet);
  const auto in_order_of = [&](int scorer) {
    std::vector<uint32_t> sorted(weights.size());
    for (size_t column = 0; column < weights.size(); ++column) {
      sorted[ranks_[column][scorer]] = weights[column];
    }
    return PrefixSums(std::move(sorted));
  };
  std::array<PrefixSums, 2> free_weight = {in_order_of(0), in_order_of(1)};
  std::vector<uint32_t> free_columns(weights.size());
  std::iota(free_columns.begin(), free_columns.end(), 0);
  double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double ceiling = *std::max_element(weights.begin(), weights.end()) * (1 + std::abs(bet));

  double log_product = 0;
  double product = 1;
  for (const std::array<Cut, 2>& cuts : cuts_) {
    const auto doubled_wins = [&](int scorer) {
      const auto [below, through] = cuts[scorer];
      const int64_t beaten = free_weight[scorer].Before(below);
      return beaten + (through == below ? beaten : free_weight[scorer].Before(through));
    };
    const auto doubled_outcome = [&](int scorer, uint32_t column) {
      const uint32_t rank = ranks_[column][scorer];
      return (rank < cuts[scorer].below) + (rank < cuts[scorer].through);
    };
    size_t place = 0;
    uint32_t column = 0;
    do {
      place = random.Below(free_columns.size());
      column = free_columns[place];
    } while (random.Uniform() * ceiling >=
             weights[column] *
                 (1 + bet / 2 * (doubled_outcome(0, column) - doubled_outcome(1, column))));

    product *= (total + bet / 2 * static_cast<double>(doubled_wins(0) - doubled_wins(1))) /
               (weights[column] * static_cast<double>(free_columns.size()));
    if (product < 1e-100 || product > 1e100) log_product += std::log(std::exchange(product, 1));
    total -= weights[column];
    free_weight[0].Subtract(ranks_[column][0], weights[column]);
    free_weight[1].Subtract(ranks_[column][1], weights[column]);
    free_columns[place] = free_columns.back();
    free_columns.pop_back();
  }
  return log_product + std::log(product);
}

}  // namespace rankbound

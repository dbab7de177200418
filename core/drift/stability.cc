#include "core/drift/stability.h"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <tuple>

#include "core/base/distributions.h"
#include "core/base/search.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

// The upper edge of each bin but the last. A value that spans two deciles gets a bin to itself, so
// that a column which is nearly constant in the baseline still shows a move to either side.
std::vector<double> DecileEdges(const Column& column, const TableMasses& baseline) {
  std::vector<uint64_t> keys;
  keys.reserve(baseline.end - baseline.begin);
  for (size_t row = baseline.begin; row < baseline.end; ++row) {
    if (!std::isnan(column.number(row))) keys.push_back(OrderKey(column.number(row)));
  }
  SortKeys(keys);
  std::vector<double> edges;
  for (size_t decile = 1; decile < 10 && !keys.empty(); ++decile) {
    const double edge = FromOrderKey(keys[(decile * keys.size() + 9) / 10 - 1]);
    const bool is_repeated = !edges.empty() && edges.back() == edge;
    if (is_repeated) edges.back() = std::nextafter(edge, -HUGE_VAL);
    edges.push_back(edge);
  }
  return edges;
}

std::vector<ValueBin> BinsOfNumbers(const Column& column, const MassesOfBoth& tables) {
  const std::vector<double> edges = DecileEdges(column, tables[1]);
  std::vector<ValueBin> bins(edges.size() + 2);
  bins.back().kind = ValueBin::Kind::kMissing;
  for (const size_t side : {0, 1}) {
    for (size_t row = tables[side].begin; row < tables[side].end; ++row) {
      const double cell = column.number(row);
      size_t place = std::isnan(cell) ? edges.size() + 1 : 0;
      for (const double edge : edges) place += cell > edge;
      ValueBin& bin = bins[place];
      bin.shares[side] += tables[side].share_of(row);
      bin.numbers = {std::min(bin.numbers.lower, cell), std::max(bin.numbers.upper, cell)};
    }
  }
  return bins;
}

std::vector<ValueBin> BinsOfCategories(const Column& column, const MassesOfBoth& tables,
                                       size_t most_categories) {
  const size_t missing = column.values.size();
  std::vector<std::array<double, 2>> shares(missing + 1);
  for (const size_t side : {0, 1}) {
    for (size_t row = tables[side].begin; row < tables[side].end; ++row)
      shares[std::min<size_t>(column.codes[row], missing)][side] += tables[side].share_of(row);
  }
  // By their share of all rows. Ranking by one table would favour what it has more of by chance.
  const auto rarity = [&](uint32_t code) {
    const double rows =
        shares[code][0] * tables[0].effective_rows() + shares[code][1] * tables[1].effective_rows();
    return std::tuple(-static_cast<float>(rows), std::string_view(column.values[code]));
  };
  std::vector<uint32_t> codes(missing);
  std::iota(codes.begin(), codes.end(), 0);
  const size_t kept = std::min(most_categories, codes.size());
  std::ranges::partial_sort(codes, codes.begin() + static_cast<ptrdiff_t>(kept), {}, rarity);
  std::vector<ValueBin> bins;
  ValueBin others{.kind = ValueBin::Kind::kOtherCategories};
  for (const uint32_t code : codes) {
    if (bins.size() < kept) {
      bins.push_back({.kind = ValueBin::Kind::kCategory,
                      .category = column.values[code],
                      .shares = shares[code]});
    } else {
      others.shares = {others.shares[0] + shares[code][0], others.shares[1] + shares[code][1]};
    }
  }
  bins.push_back(others);
  bins.push_back({.kind = ValueBin::Kind::kMissing, .shares = shares[missing]});
  return bins;
}

// A bin that one table lacks would make the index infinite. It is given half a row there, but no
// more than the other table's share.
double TermOf(std::array<double, 2> shares, const MassesOfBoth& tables) {
  for (const size_t side : {0, 1}) {
    const auto rows = static_cast<double>(tables[side].end - tables[side].begin);
    if (shares[side] == 0) shares[side] = std::min(0.5 / rows, shares[1 - side]);
  }
  return (shares[0] - shares[1]) * std::log(shares[0] / shares[1]);
}

// For one population the index tends to (1/n + 1/m) times a chi-squared variable.
double IndexByChance(size_t bins, const MassesOfBoth& tables, Delta delta) {
  if (bins < 2) return 0;
  const auto degrees = static_cast<double>(bins - 1);
  const double quantile = LastRuledOut(
      3 * degrees - 4 * std::log(delta.value()), 0,
      [&](double x) { return ChiSquaredTail(degrees, x) <= delta.value(); }, 40);
  return quantile * (tables[0].sum_of_squares + tables[1].sum_of_squares);
}

}  // namespace

Stability Stability::Of(const Column& column, const MassesOfBoth& tables, size_t most_categories,
                        Delta delta) {
  Stability stability{.bins = column.type == ColumnType::kNumber
                                  ? BinsOfNumbers(column, tables)
                                  : BinsOfCategories(column, tables, most_categories)};
  std::erase_if(stability.bins,
                [](const ValueBin& bin) { return bin.shares[0] == 0 && bin.shares[1] == 0; });
  if (stability.bins.size() < 2) return stability;
  for (ValueBin& bin : stability.bins) stability.psi += bin.psi = TermOf(bin.shares, tables);
  stability.by_chance = IndexByChance(stability.bins.size(), tables, delta);
  return stability;
}

Stability::Reading Stability::reading() const {
  if (psi <= by_chance) return Reading::kWithinChance;
  return psi < 0.1 ? Reading::kSmall : psi <= 0.25 ? Reading::kModerate : Reading::kLarge;
}

}  // namespace rankbound

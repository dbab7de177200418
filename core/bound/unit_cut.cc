#include "core/bound/unit_cut.h"

#include <Eigen/Core>
#include <numeric>

#include "core/bound/scaled_product.h"

namespace rankbound {
namespace {

std::vector<double> MassesByUnit(std::span<const OutcomeTable::Entry> entries, size_t units) {
  std::vector<double> masses(entries.empty() ? 0 : units);
  for (const OutcomeTable::Entry& entry : entries) masses[entry.unit] += entry.weight;
  return masses;
}

// out += factor (other . in) own.
void AddRankOne(double factor, std::span<const double> own, std::span<const double> other,
                std::span<const double> in, std::span<double> out) {
  if (own.empty() || other.empty()) return;
  const auto vector = [](std::span<const double> values) {
    return Eigen::VectorXd::Map(values.data(), std::ssize(values));
  };
  Eigen::VectorXd::Map(out.data(), std::ssize(out)) +=
      factor * vector(other).dot(vector(in)) * vector(own);
}

}  // namespace

UnitCut::Masses::Masses(const UnitSide& side)
    : positive(MassesByUnit(side.by_scorer.front().positives, side.copies.size())),
      negative(MassesByUnit(side.by_scorer.front().negatives, side.copies.size())),
      copies(side.copies) {}

UnitCut::UnitCut(const UnitSide& first, const UnitSide& second) : rows_(first), columns_(second) {
  for (size_t scorer = 0; scorer < first.by_scorer.size(); ++scorer) {
    const UnitSide::Rows& rows = first.by_scorer[scorer];
    const UnitSide::Rows& columns = second.by_scorer[scorer];
    wins_as_positive_.emplace_back(rows.positives, columns.negatives);
    losses_as_negative_.emplace_back(rows.negatives, columns.positives);
  }
}

// With L_st = p_t q_s - A_ts, h is A_st - L_st - g p_s q_t + (1 - g) q_s p_t.
void UnitCut::AddGains(double g, double stake, bool transposed, std::span<const double> in,
                       std::span<double> out, std::vector<double>& scratch) const {
  const auto add = transposed ? &OutcomeTable::AddTransposedProduct : &OutcomeTable::AddProduct;
  const double of_each = stake / static_cast<double>(wins_as_positive_.size());
  for (const OutcomeTable& table : wins_as_positive_) (table.*add)(of_each, in, out, scratch);
  for (const OutcomeTable& table : losses_as_negative_) (table.*add)(-of_each, in, out, scratch);

  const Masses& own = transposed ? columns_ : rows_;
  const Masses& other = transposed ? rows_ : columns_;
  AddRankOne(stake * (transposed ? 1 - g : -g), own.positive, other.negative, in, out);
  AddRankOne(stake * (transposed ? -g : 1 - g), own.negative, other.positive, in, out);
}

// The mirror image of h for g is -h for 1 - g.
double UnitCut::LogWealth(double g, double lambda, bool mirrored, std::vector<double>& scales,
                          double hopeless) const {
  std::vector<double> scratch;
  const auto product = [&](bool transposed) {
    return [&, transposed](std::span<const double> in, std::span<double> out) {
      AddGains(mirrored ? 1 - g : g, mirrored ? -lambda : lambda, transposed, in, out, scratch);
    };
  };
  scales.resize(columns_.copies.size(), 1);
  return LogScaledProduct(
      {rows_.copies, columns_.copies, 1 - lambda * g, product(false), product(true)}, scales,
      hopeless);
}

UnitCut::Forecast UnitCut::MakeForecast() const {
  const double columns = std::reduce(columns_.copies.begin(), columns_.copies.end());
  Forecast forecast;
  std::vector<double> scratch;
  for (const bool transposed : {false, true}) {
    const std::vector<double>& copies = (transposed ? columns_ : rows_).copies;
    const std::vector<double>& others = (transposed ? rows_ : columns_).copies;
    // A line's sum over M is linear in g, so its values at 0 and 1 give it.
    std::vector<double> at[2] = {std::vector<double>(copies.size()),
                                 std::vector<double>(copies.size())};
    for (const int g : {0, 1}) AddGains(g, 1 / columns, transposed, others, at[g], scratch);
    const double centre[2] = {transposed ? forecast.total[0] / columns : 0,
                              transposed ? forecast.total[1] / columns : 0};
    for (size_t unit = 0; unit < copies.size(); ++unit) {
      const double level = at[0][unit] - centre[0];
      const double slope = at[1][unit] - at[0][unit] - centre[1];
      forecast.squares[0] += copies[unit] * level * level;
      forecast.squares[1] += copies[unit] * 2 * level * slope;
      forecast.squares[2] += copies[unit] * slope * slope;
      if (transposed) continue;
      forecast.total[0] += copies[unit] * level;
      forecast.total[1] += copies[unit] * slope;
    }
  }
  return forecast;
}

}  // namespace rankbound

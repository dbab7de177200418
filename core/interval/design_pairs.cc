#include "core/interval/design_pairs.h"

#include <numeric>
#include <vector>

#include "core/bound/pair_bet.h"
#include "core/interval/design_guarantee.h"

namespace rankbound {
namespace {

template <typename T>
std::vector<T> WrittenOut(std::span<const T> column, std::span<const double> counts) {
  std::vector<T> rows;
  for (size_t row = 0; row < column.size(); ++row) {
    rows.insert(rows.end(), static_cast<size_t>(counts[row]), column[row]);
  }
  return rows;
}

}  // namespace

bool FixesMasses(const RowDesign& design) {
  return design.allows_guarantee() && !design.binned && !design.is_censored() &&
         (design.is_plain() || design.holds_sizes_fixed());
}

PairTerms PairTermsOf(const RowDesign& design, std::span<const double> a,
                      std::span<const double> b) {
  if (!design.counts.empty()) {
    const std::vector<uint8_t> labels = WrittenOut(design.labels, design.counts);
    const std::vector<double> weights = WrittenOut(design.weights, design.counts);
    return PairTermsOf({.labels = labels, .weights = weights}, WrittenOut(a, design.counts),
                       WrittenOut(b, design.counts));
  }
  const std::vector<double> ones(design.weights.empty() ? a.size() : 0, 1);
  const std::span<const double> masses = design.weights.empty() ? ones : design.weights;
  if (design.subjects != nullptr) {
    return {
        {design.labels, masses, design.subjects->of_rows(), design.subjects->all().size()}, a, b};
  }
  std::vector<uint32_t> units(a.size());
  std::iota(units.begin(), units.end(), 0);
  return {{design.labels, masses, units, units.size()}, a, b};
}

std::optional<PairsRecipe> BlankRecipe(const RowDesign& design, size_t columns) {
  const double counted = std::reduce(design.counts.begin(), design.counts.end());
  if (!FixesMasses(design) || counted > kMostRowsFromCounts) return std::nullopt;
  const size_t rows = design.counts.empty() ? design.labels.size() : static_cast<size_t>(counted);
  const size_t units = design.subjects != nullptr ? design.subjects->all().size() : rows;
  return PairsRecipe{
      .bytes = (columns + 1) * (rows * PairTerms::kBytesPerRow + units * PairTerms::kBytesPerUnit) +
               units * PairBetBytesPerUnit(),
      .rows_from_counts = counted,
      .promise = DesignGuarantee("", GuaranteeKind::kFiniteSample, design, *Delta::FromValue(0.5),
                                 Sides::kBoth, {assumption::kScorerFixed})};
}

std::optional<PairsRecipe> RecipeOfScorers(const RowDesign& design, std::span<const double> a,
                                           std::span<const double> b) {
  std::optional<PairsRecipe> recipe = BlankRecipe(design, b.empty() ? 1 : 2);
  if (!recipe) return recipe;
  recipe->make = [design, a, b] { return std::make_unique<PairTerms>(PairTermsOf(design, a, b)); };
  return recipe;
}

}  // namespace rankbound

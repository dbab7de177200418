#include "core/model/unknown_categories.h"

#include <algorithm>
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/table/labels.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

constexpr size_t kMostColumnsWarnedOf = 10;

}  // namespace

UnknownCategories::UnknownCategories(const Model& model) {
  for (const Feature& feature : model.features) {
    if (!feature.reads_text()) continue;
    ColumnTally& tally = by_column_[feature.column];
    if (feature.table == nullptr) {
      tally.known.insert(feature.category);
      tally.known_loosely.insert(CanonicalLabel(feature.category));
    } else if (tally.table == nullptr) {
      // Only the commonest, so that scoring one row stays quick.
      constexpr size_t kMostLooseSpellings = 100;
      tally.table = feature.table.get();
      const std::span<const std::string> all = tally.table->categories();
      for (const std::string& category : all.first(std::min(all.size(), kMostLooseSpellings)))
        tally.known_loosely.insert(CanonicalLabel(category));
    }
  }
}

void UnknownCategories::Count(std::span<const Column> columns) {
  for (const Column& column : columns) {
    const auto found = by_column_.find(column.name);
    if (found == by_column_.end()) continue;
    ColumnTally& tally = found->second;
    std::vector<bool> unknown;
    for (const std::string& value : column.values) {
      unknown.push_back(!tally.known.contains(value) &&
                        (tally.table == nullptr || !tally.table->Has(value)));
      if (!unknown.back() || tally.example_is_near_miss) continue;
      tally.example_is_near_miss = tally.known_loosely.contains(CanonicalLabel(value));
      if (tally.example_is_near_miss || tally.example.empty()) tally.example = value;
    }
    for (const uint32_t code : column.codes)
      tally.cells += code != Column::kMissing && unknown[code];
  }
}

std::vector<std::string> UnknownCategories::Warnings() const {
  std::vector<std::string> warnings;
  for (const auto& [name, tally] : by_column_) {
    if (tally.cells == 0 || warnings.size() == kMostColumnsWarnedOf) continue;
    warnings.push_back(fmt::format(
        "The column {} holds values that the model has no feature for, such as {}{}. Cells scored "
        "as none of its categories: {}.",
        Quoted(name), Quoted(tally.example),
        tally.example_is_near_miss ? ", which it knows in another spelling" : "",
        WithCommas(tally.cells)));
  }
  return warnings;
}

}  // namespace rankbound

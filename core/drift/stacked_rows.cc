#include "core/drift/stacked_rows.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"

namespace rankbound {
namespace {

bool HoldsNoValue(const Column& column) {
  return std::ranges::all_of(column.numbers, [](double cell) { return std::isnan(cell); }) &&
         std::ranges::all_of(column.codes, [](uint32_t code) { return code == Column::kMissing; });
}

void AppendCategories(const Column& more, Column& column) {
  // The map's keys point into `values`, which must therefore not move.
  column.values.reserve(column.values.size() + more.values.size());
  absl::flat_hash_map<std::string_view, uint32_t> codes;
  for (const std::string& value : column.values) codes.emplace(value, codes.size());
  std::vector<uint32_t> new_codes;
  for (const std::string& value : more.values) {
    const auto known = codes.find(value);
    new_codes.push_back(known != codes.end() ? known->second : column.values.size());
    if (known == codes.end()) column.values.push_back(value);
  }
  column.codes.reserve(column.codes.size() + more.codes.size());
  for (const uint32_t code : more.codes)
    column.codes.push_back(code == Column::kMissing ? code : new_codes[code]);
}

}  // namespace

Column MissingLike(const Column& column, size_t rows) {
  Column missing{.name = column.name,
                 .type = column.type,
                 .type_is_guessed = column.type_is_guessed,
                 .is_date = column.is_date};
  if (column.type == ColumnType::kText) {
    missing.codes.assign(rows, Column::kMissing);
  } else {
    missing.numbers.assign(rows, NAN);
  }
  return missing;
}

std::optional<Column> Stacked(Column newer, Column baseline) {
  if (HoldsNoValue(baseline)) {
    baseline = MissingLike(newer, baseline.size());
  } else if (HoldsNoValue(newer)) {
    baseline.name = newer.name;
    newer = MissingLike(baseline, newer.size());
  }
  if (newer.type != baseline.type || newer.is_date != baseline.is_date) return std::nullopt;
  newer.numbers.reserve(newer.numbers.size() + baseline.numbers.size());
  newer.numbers.insert(newer.numbers.end(), baseline.numbers.begin(), baseline.numbers.end());
  AppendCategories(baseline, newer);
  return newer;
}

Column SubjectColumn(std::span<const uint64_t> ids) {
  Column column{.type = ColumnType::kText};
  absl::flat_hash_map<uint64_t, uint32_t> codes;
  column.codes.reserve(ids.size());
  for (const uint64_t id : ids)
    column.codes.push_back(codes.try_emplace(id, codes.size()).first->second);
  column.values.reserve(codes.size());
  while (column.values.size() < codes.size())
    column.values.push_back(std::to_string(column.values.size()));
  return column;
}

absl::Status StackedDesign::Settle(const Examples& examples, const RowSet& rows,
                                   const WeightingOptions& options,
                                   std::optional<Obstacle> obstacle, Work& work) {
  // A label, a weight, a mass, a subject's id and its place.
  constexpr size_t kBytesPerRow = 1 + 3 * sizeof(double) + sizeof(uint32_t);
  RB_RETURN_IF_ERROR(work.Reserve(kBytesPerRow * rows.size(), "the design of the rows"));
  labels_.resize(rows.size());
  std::fill_n(labels_.begin(), rows.positive_count, 1);
  if (examples.subject) {
    std::vector<uint64_t> ids;
    ids.reserve(rows.size());
    for (const uint32_t row : rows.rows) ids.push_back(examples.subject->codes[row]);
    RB_ASSIGN_OR_RETURN(subjects_, Subjects::Group(ids, labels_, work));
  }
  const Subjects* subjects = subjects_ ? &*subjects_ : nullptr;
  const std::vector<double> weights = WeightsOfRows(examples, rows.rows);
  RB_ASSIGN_OR_RETURN(const Weighting weighting,
                      Weighting::Of(labels_, weights, subjects, options));
  masses_ = weighting.Masses(labels_, weights, subjects);
  obstacle_ = std::move(obstacle);
  design_ = {.labels = labels_,
             .weights = masses_,
             .subjects = subjects,
             .weighting = weighting,
             .subjects_have_weights = subjects != nullptr && !weights.empty(),
             .obstacle = obstacle_ ? &*obstacle_ : nullptr};
  return absl::OkStatus();
}

TableMasses TableMasses::Of(const RowDesign& design, bool is_newer) {
  const auto newer_rows = static_cast<size_t>(std::ranges::count(design.labels, 1));
  TableMasses table{.begin = is_newer ? 0 : newer_rows,
                    .end = is_newer ? newer_rows : design.labels.size(),
                    .masses = design.masses()};
  std::vector<double> by_unit(design.subjects != nullptr ? design.subjects->all().size()
                                                         : table.end - table.begin);
  for (size_t row = table.begin; row < table.end; ++row) {
    const double mass = table.masses.empty() ? 1 : table.masses[row];
    by_unit[design.subjects != nullptr ? design.subjects->of_rows()[row] : row - table.begin] +=
        mass;
    table.total += mass;
  }
  for (const double mass : by_unit) {
    const double share = mass / table.total;
    table.sum_of_squares += share * share;
    table.largest_share = std::max(table.largest_share, share);
  }
  return table;
}

}  // namespace rankbound

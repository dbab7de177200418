#include "server/app/model/numbered_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "absl/status/status.h"
#include "core/base/status.h"

namespace rankbound::server {

namespace {

void IncludeColumn(int64_t number, v1::CertifiedData& data) {
  if (!data.has_first_numbered_column()) data.set_first_numbered_column(number);
  data.set_first_numbered_column(std::min(number, data.first_numbered_column()));
  data.set_last_numbered_column(std::max(number, data.last_numbered_column()));
}

}  // namespace

void DescribeNumberedColumns(const Header& header, v1::CertifiedData& data) {
  for (const std::string& name : header.names()) {
    if (const std::optional<uint32_t> number = NumberOfColumn(name)) IncludeColumn(*number, data);
  }
}

void DescribeNumberedColumns(const SparseRows& rows, v1::CertifiedData& data) {
  for (size_t row = 0; row < rows.size(); ++row) {
    if (rows.row(row).empty()) continue;
    IncludeColumn(rows.row(row).front().column, data);
    IncludeColumn(rows.row(row).back().column, data);
  }
}

std::optional<std::string> ShiftedColumnsWarning(const LoadedModel& loaded,
                                                 const v1::CertifiedData& data) {
  if (loaded.model.is_sparse()) return std::nullopt;
  std::vector<std::string> names = {loaded.file.label()};
  for (const Feature& feature : loaded.model.features) {
    if (!NumberOfColumn(feature.column)) return std::nullopt;
    names.push_back(feature.column);
  }
  v1::CertifiedData own = loaded.own_data();
  // Without a record, the columns that the model reads are all that is known.
  if (!own.has_first_numbered_column()) DescribeNumberedColumns(Header(std::move(names)), own);
  if (!data.has_first_numbered_column() ||
      (data.first_numbered_column() >= own.first_numbered_column() &&
       data.last_numbered_column() <= own.last_numbered_column())) {
    return std::nullopt;
  }
  return fmt::format(
      "These rows have columns {} to {}, but the model's own data had {} to {}. Columns are "
      "matched by number, so check that they are not shifted, for example by an id in front or by "
      "counting from 0.",
      data.first_numbered_column(), data.last_numbered_column(), own.first_numbered_column(),
      own.last_numbered_column());
}

uint32_t FirstNumberOf(const LoadedModel& loaded) {
  const Model& model = loaded.model;
  const v1::CertifiedData& data = loaded.own_data();
  const bool counts_from_zero =
      (data.has_first_numbered_column() && data.first_numbered_column() == 0) ||
      (model.is_sparse() && model.sparse_columns.front() == 0) ||
      std::ranges::any_of(model.features, [](const Feature& each) { return each.column == "0"; });
  return counts_from_zero ? 0 : 1;
}

absl::Status NoNumberedColumns() {
  return InvalidArgument(
      "the model reads columns by their numbers, and this table has no numbered column; give it "
      "LIBSVM or a matrix");
}

}  // namespace rankbound::server

#include "server/app/model/numbered_columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "absl/strings/numbers.h"

namespace rankbound::server {
namespace {

std::optional<uint32_t> NumberOfColumn(const std::string& name) {
  uint32_t number = 0;
  return absl::SimpleAtoi(name, &number) ? std::optional(number) : std::nullopt;
}

}  // namespace

void DescribeNumberedColumns(const Header& header, v1::CertifiedData& data) {
  for (const std::string& name : header.names()) {
    const std::optional<int64_t> number = NumberOfColumn(name);
    if (!number) continue;
    if (!data.has_first_numbered_column()) data.set_first_numbered_column(*number);
    data.set_first_numbered_column(std::min(*number, data.first_numbered_column()));
    data.set_last_numbered_column(std::max(*number, data.last_numbered_column()));
  }
}

std::optional<std::string> ShiftedColumnsWarning(const LoadedModel& loaded,
                                                 const v1::CertifiedData& data) {
  std::vector<std::string> names = {loaded.file.label()};
  for (const Feature& feature : loaded.model.features) {
    if (!NumberOfColumn(feature.column)) return std::nullopt;
    names.push_back(feature.column);
  }
  v1::CertifiedData own = loaded.file.certificate().data();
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

}  // namespace rankbound::server

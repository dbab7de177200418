#include "core/table/table.h"

#include <algorithm>

#include "core/base/status.h"

namespace rankbound {

int64_t LineMap::Line(size_t row) const {
  const auto after =
      std::upper_bound(runs_.begin(), runs_.end(), row,
                       [](size_t sought, const Run& run) { return sought < run.row; });
  return after == runs_.begin() ? static_cast<int64_t>(row) + 1 : std::prev(after)->Line(row);
}

std::string LineMap::Place(size_t row) const {
  const int64_t line = Line(row);
  const auto after = std::partition_point(parts_.begin(), parts_.end(),
                                          [line](const auto& part) { return part.first < line; });
  if (after == parts_.begin()) return fmt::format("line {}", line);
  return fmt::format("line {} of {}", line - std::prev(after)->first,
                     Quoted(std::prev(after)->second));
}

void LineMap::Append(const LineMap& part, size_t first_row, int64_t first_line) {
  for (const Run& run : part.runs_) Set(first_row + run.row, first_line + run.line);
}

Header Table::header() const {
  std::vector<std::string> names;
  for (const Column& column : columns) names.push_back(column.name);
  return Header(std::move(names));
}

}  // namespace rankbound

#include "core/table/columns/missing.h"

#include "core/table/text.h"

namespace rankbound {

MissingValues::MissingValues(const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    words_.insert(FoldCase(Trim(word)));
    if (const std::optional<double> number = ParseNumber(word)) numbers_.insert(*number);
  }
}

bool MissingValues::Includes(std::string_view cell, ReadAs as) const {
  cell = Trim(cell);
  if (cell.empty() || (!words_.empty() && words_.contains(FoldCase(cell)))) return true;
  if (as == ReadAs::kText) return false;
  // Python prints None and SAS a point, but among categories "None" is often a grade.
  if (as == ReadAs::kNumber && (cell == "None" || cell == ".")) return true;
  return IsMissingMarker(cell);
}

}  // namespace rankbound

#include "core/table/columns/missing.h"

#include <algorithm>
#include <array>

#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

// Among features some of these are categories. As labels they would all be taken for negatives.
bool MarksAMissingLabel(std::string_view cell) {
  static constexpr auto kWords = std::to_array<std::string_view>(
      {".",         "..",     "--",      "---",       "none",    "nil",       "missing",
       "<missing>", "<null>", "[null]",  "undefined", "unknown", "unlabeled", "unlabelled",
       "pending",   "tbd",    "(blank)", "(empty)",   "#value!", "#ref!",     "#div/0!",
       "#num!",     "#name?", "#null!",  "#nv",       "#na"});
  const std::string word = LooseValue(cell);
  // SAS and Stata number their missing values .a to .z.
  const bool is_special = word.size() == 2 && word[0] == '.' && word[1] >= 'a' && word[1] <= 'z';
  return is_special || IsMissingMarker(word) ||
         std::find(kWords.begin(), kWords.end(), word) != kWords.end();
}

}  // namespace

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
  cell = Unquoted(cell);
  if (as == ReadAs::kLabel) {
    const std::optional<double> number = numbers_.empty() ? std::nullopt : ParseNumber(cell);
    return (number && Includes(*number)) || MarksAMissingLabel(cell);
  }
  // Python prints None and SAS a point, but among categories "None" is often a grade.
  if (as == ReadAs::kNumber && (cell == "None" || cell == ".")) return true;
  return IsMissingMarker(cell);
}

}  // namespace rankbound

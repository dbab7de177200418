#include "core/table/id_hash.h"

#include <algorithm>
#include <utility>

#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

// It is the same for 7 and 7.0, which must have one hash.
CellForm FormOf(std::string_view cell) {
  constexpr size_t kLongestShortNumber = 6;
  const auto digits_from = [cell](size_t start) {
    return std::find_if_not(cell.begin() + start, cell.end(), IsDigit) - cell.begin();
  };
  const size_t mark = digits_from(0);
  if (mark < cell.size()) {
    if ((cell[mark] != '.' && cell[mark] != ',') ||
        std::cmp_less(digits_from(mark + 1), cell.size()))
      return CellForm::kOther;
    if (cell.find_first_not_of('0', mark + 1) != std::string_view::npos) return CellForm::kFraction;
  }
  return mark <= kLongestShortNumber ? CellForm::kShortNumber : CellForm::kOther;
}

}  // namespace

double IdHash(std::string_view cell) {
  // With its two highest bits clear, any pattern is a finite number.
  const uint64_t bits = LooseKey(cell) >> 4 << 2;
  return std::bit_cast<double>(bits | static_cast<uint64_t>(FormOf(Unquoted(Trim(cell)))));
}

}  // namespace rankbound

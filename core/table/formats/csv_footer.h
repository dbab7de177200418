#ifndef RANKBOUND_CORE_TABLE_FORMATS_CSV_FOOTER_H_
#define RANKBOUND_CORE_TABLE_FORMATS_CSV_FOOTER_H_

#include <string_view>

#include "core/table/columns/builder.h"
#include "core/table/formats/csv_layout.h"

namespace rankbound {

// A footer is looked for in this many bytes at the end of the text.
inline constexpr size_t kFooterBytes = 4096;

// The text without a last line that is no data: the fence of a code block, a database shell's
// count of rows or, with a warning, a spreadsheet's row of totals.
std::string_view WithoutFooter(std::string_view text, const CsvLayout& layout,
                               TableBuilder& builder);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_CSV_FOOTER_H_

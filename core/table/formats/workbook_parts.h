#ifndef RANKBOUND_CORE_TABLE_FORMATS_WORKBOOK_PARTS_H_
#define RANKBOUND_CORE_TABLE_FORMATS_WORKBOOK_PARTS_H_

#include <deque>
#include <string>
#include <vector>

#include "core/table/bytes/archives.h"
#include "core/table/memory_charge.h"

namespace rankbound {

inline constexpr char kWorkbookPath[] = "xl/workbook.xml";

// What must be known of a workbook to read a sheet's cells.
struct WorkbookParts {
  std::string sheet_path;
  std::string sheet_name;
  int64_t visible_sheets = 0;
  bool counts_from_1904 = false;
  std::deque<std::string> shared_strings;
  std::vector<bool> is_date_style;
};

absl::StatusOr<WorkbookParts> ReadWorkbookParts(ZipArchive& archive, const TableLimits& limits,
                                                MemoryCharge& charge);

// The number in an attribute or a cell; SIZE_MAX if there is none.
size_t ParseIndex(std::string_view text);

// Gathers the runs of a string, without the pronunciation that Japanese workbooks add.
class RichText {
 public:
  void Open(std::string_view element) { in_pronunciation_ |= element == "rPh"; }
  absl::Status Close(std::string_view element, std::string_view text, const TableLimits& limits);
  std::string Take() { return std::exchange(text_, {}); }

 private:
  std::string text_;
  bool in_pronunciation_ = false;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_WORKBOOK_PARTS_H_

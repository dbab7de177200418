#ifndef RANKBOUND_CORE_TABLE_FORMATS_WORKBOOK_H_
#define RANKBOUND_CORE_TABLE_FORMATS_WORKBOOK_H_

#include "core/table/bytes/archives.h"
#include "core/table/read_context.h"

namespace rankbound {

bool IsWorkbook(const ZipArchive& archive);

// Reads the first visible sheet of an xlsx workbook. It is passed on as delimited text with one
// line a row, so titles, headers and cells follow the rules of CSV.
absl::Status ReadWorkbook(ZipArchive& archive, ReadContext& context);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_WORKBOOK_H_

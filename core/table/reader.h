#ifndef RANKBOUND_CORE_TABLE_READER_H_
#define RANKBOUND_CORE_TABLE_READER_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/table/limits.h"
#include "core/table/options.h"
#include "core/table/table.h"

namespace rankbound {

// Turns the bytes of a file into typed columns. docs/input.md lists the formats.
//
// The result depends neither on how the bytes are cut nor on the thread count. The text is not
// kept. The columns' memory is charged to `work`, which must outlive the reader. After an error,
// every call returns that error. Not thread-safe.
class TableReader {
 public:
  TableReader(TableOptions options, const TableLimits& limits, Work& work);
  ~TableReader();

  absl::Status Feed(std::string_view bytes);

  // For a caller that answers as it reads: removes and returns the rows parsed so far, perhaps
  // none, and stops charging for them. Each batch has its own codes. Types are the same in every
  // batch unless they are inferred.
  Table TakeRows();

  // The rows not yet taken. A table that has no rows at all is refused. Call it once.
  absl::StatusOr<Table> Finish();

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

// Reads a whole file.
absl::StatusOr<Table> ReadTable(std::string_view bytes, TableOptions options,
                                const TableLimits& limits, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_READER_H_

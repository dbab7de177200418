#ifndef RANKBOUND_CORE_TABLE_FORMATS_JSON_ROW_H_
#define RANKBOUND_CORE_TABLE_FORMATS_JSON_ROW_H_

#include <memory>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/table/limits.h"

namespace rankbound {

// Turns JSON objects into named cells. Nested values are named by their path: {"a": {"b": [5]}}
// has the cell "a.b.1". Numbers keep their spelling, so long ids lose no digit; null is empty.
class JsonRowReader {
 public:
  // The name is valid during the call, and the cell until the next Read.
  using OnCell = absl::FunctionRef<absl::Status(std::string_view name, std::string_view cell)>;

  explicit JsonRowReader(const TableLimits& limits);
  ~JsonRowReader();

  absl::Status Read(std::string_view object, OnCell on_cell);

 private:
  class Walker;
  std::unique_ptr<Walker> walker_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_JSON_ROW_H_

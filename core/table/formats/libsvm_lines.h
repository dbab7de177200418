#ifndef RANKBOUND_CORE_TABLE_FORMATS_LIBSVM_LINES_H_
#define RANKBOUND_CORE_TABLE_FORMATS_LIBSVM_LINES_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "core/table/limits.h"

namespace rankbound {

struct LibsvmEntry {
  uint32_t feature = 0;
  double value = 0;
};

// The rows of some whole lines of LIBSVM. Its lines count from 0.
struct LibsvmLines {
  struct Row {
    int64_t line;
    std::string label;
    size_t begin;
    size_t end;
  };

  // Stops at the first line that is wrong.
  static LibsvmLines Parse(std::string_view text, const TableLimits& limits);

  // In rising order of feature.
  std::span<const LibsvmEntry> EntriesOf(const Row& row) const {
    return std::span(entries).subspan(row.begin, row.end - row.begin);
  }
  size_t bytes() const {
    return rows.capacity() * sizeof(Row) + entries.capacity() * sizeof(LibsvmEntry);
  }

  std::vector<Row> rows;
  std::vector<LibsvmEntry> entries;
  int64_t line_count = 0;  // Up to the one that `status` is about.
  absl::Status status;
};

bool StartsLikeLibsvm(std::string_view text);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_LIBSVM_LINES_H_

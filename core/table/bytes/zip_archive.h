#ifndef RANKBOUND_CORE_TABLE_BYTES_ZIP_ARCHIVE_H_
#define RANKBOUND_CORE_TABLE_BYTES_ZIP_ARCHIVE_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/table/bytes/byte_sink.h"
#include "core/table/limits.h"

struct zip;

namespace rankbound {

// A zip file in memory. Its members together may inflate to max_table_bytes.
class ZipArchive {
 public:
  // All three arguments must outlive the archive.
  static absl::StatusOr<ZipArchive> Open(std::string_view bytes, const TableLimits& limits,
                                         Work& work);

  bool Has(const std::string& name) const;
  // Without folders and the hidden files that macOS adds.
  std::vector<std::string> FileNames() const;
  // Writes a member to the sink, and closes that.
  absl::Status Extract(const std::string& name, ByteSink& sink);

 private:
  ZipArchive(zip* archive, const TableLimits& limits, Work& work);

  std::unique_ptr<zip, void (*)(zip*)> archive_;
  const TableLimits* limits_;
  Work* work_;
  int64_t inflated_bytes_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_BYTES_ZIP_ARCHIVE_H_

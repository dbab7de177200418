#ifndef RANKBOUND_CORE_TABLE_BYTES_ARCHIVES_H_
#define RANKBOUND_CORE_TABLE_BYTES_ARCHIVES_H_

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/table/bytes/byte_sink.h"
#include "core/table/limits.h"

namespace rankbound {

// The sink for a file of an archive, or null to pass over it. An error of the sink gets the name.
using OpenMember =
    std::function<absl::StatusOr<ByteSinkPtr>(const std::string& name, bool is_empty)>;

// Takes a tar archive. `open` and its sinks run on another thread, but only while the caller waits
// in Write or Close.
ByteSinkPtr MakeTarSink(OpenMember open);

// A zip file in memory. Its members together may inflate to max_table_bytes.
class ZipArchive {
 public:
  // All three arguments must outlive the archive.
  static absl::StatusOr<ZipArchive> Open(std::string_view bytes, const TableLimits& limits,
                                         Work& work);

  // Case is ignored.
  bool Has(const std::string& name) const;
  // Without folders and the hidden files that macOS adds.
  const std::vector<std::string>& file_names() const { return file_names_; }
  // Writes a member to the sink, and closes that.
  absl::Status Extract(const std::string& name, ByteSink& sink);
  absl::Status ExtractAll(const OpenMember& open);

 private:
  ZipArchive(std::string_view bytes, const TableLimits& limits, Work& work)
      : bytes_(bytes), limits_(&limits), work_(&work) {}

  std::string_view bytes_;
  const TableLimits* limits_;
  Work* work_;
  std::vector<std::string> file_names_;
  int64_t inflated_bytes_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_BYTES_ARCHIVES_H_

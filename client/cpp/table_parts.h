#ifndef RANKBOUND_CLIENT_CPP_TABLE_PARTS_H_
#define RANKBOUND_CLIENT_CPP_TABLE_PARTS_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cpp/byte_source.h"

namespace rankbound::client {

// One table from several files, or from directories of parts. They are sent as a tar file. A
// directory gives the files below it in order of name, but not those whose names start with a dot
// or an underscore. A single file is sent as it is. The files of a Delta, Hudi or Iceberg table are
// refused.
absl::StatusOr<std::unique_ptr<ByteSource>> TableOfParts(const std::vector<std::string>& paths);

}  // namespace rankbound::client

#endif  // RANKBOUND_CLIENT_CPP_TABLE_PARTS_H_

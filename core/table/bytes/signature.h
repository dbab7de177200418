#ifndef RANKBOUND_CORE_TABLE_BYTES_SIGNATURE_H_
#define RANKBOUND_CORE_TABLE_BYTES_SIGNATURE_H_

#include <string_view>

#include "absl/status/statusor.h"

namespace rankbound {

enum class Container { kNone, kGzip, kZstd, kZip, kNpy, kTar, kColumnar, kTyped };

inline constexpr std::string_view kTypedSignature = "\x93RBCOLS\x01";
inline constexpr size_t kSignatureBytes = 265;

// Judges a file by its first kSignatureBytes. A known format that the reader does not take, such
// as ORC, is refused by name, with the way to convert it.
absl::StatusOr<Container> SniffContainer(std::string_view start);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_BYTES_SIGNATURE_H_

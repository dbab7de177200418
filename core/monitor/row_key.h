#ifndef RANKBOUND_CORE_MONITOR_ROW_KEY_H_
#define RANKBOUND_CORE_MONITOR_ROW_KEY_H_

#include <compare>
#include <cstdint>
#include <string_view>

namespace rankbound {

// Microseconds since 1970.
using Micros = int64_t;

// Stands for a row's id.
struct RowKey {
  // XXH3's 128 bits. Stored rows depend on it, so it never changes.
  static RowKey OfId(std::string_view id);

  auto operator<=>(const RowKey&) const = default;

  uint64_t high = 0;
  uint64_t low = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_ROW_KEY_H_

#include "server/store/sql/connection.h"

#include <bit>
#include <string_view>
#include <variant>

#include <xxhash.h>

#include "core/base/status.h"

namespace rankbound::server {

absl::StatusOr<int64_t> Connection::QueryInteger(const char* sql, Values values) {
  int64_t integer = 0;
  RB_RETURN_IF_ERROR(Query(sql, values, [&](const SqlRow& row) {
    integer = row.Integer(0);
    return absl::OkStatus();
  }));
  return integer;
}

int64_t ChecksumOf(std::span<const SqlValue> values) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t sum = 0;
  for (const SqlValue& value : values) {
    std::string_view bytes;
    if (const auto* integer = std::get_if<int64_t>(&value)) {
      bytes = {reinterpret_cast<const char*>(integer), sizeof(*integer)};
    } else if (const auto* text = std::get_if<std::string_view>(&value)) {
      bytes = *text;
    } else if (const auto* blob = std::get_if<Bytes>(&value)) {
      bytes = blob->view;
    }
    sum = XXH3_64bits_withSeed(bytes.data(), bytes.size(), sum);
  }
  return static_cast<int64_t>(sum);
}

}  // namespace rankbound::server

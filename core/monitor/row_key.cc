#include "core/monitor/row_key.h"

#include <xxhash.h>

namespace rankbound {

RowKey RowKey::OfId(std::string_view id) {
  const XXH128_hash_t hash = XXH3_128bits(id.data(), id.size());
  return {hash.high64, hash.low64};
}

}  // namespace rankbound

#ifndef RANKBOUND_CORE_TABLE_ID_HASH_H_
#define RANKBOUND_CORE_TABLE_ID_HASH_H_

#include <bit>
#include <cstdint>
#include <string_view>

namespace rankbound {

// What a cell looks like. An amount or a count is no id, whatever its column is called.
enum class CellForm { kOther, kShortNumber, kFraction };

// The number that ReadAs::kHash gives a cell that is not missing. It is finite and not negative.
double IdHash(std::string_view cell);

inline CellForm FormOfHash(double hash) {
  return static_cast<CellForm>(std::bit_cast<uint64_t>(hash) & 3);
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_ID_HASH_H_

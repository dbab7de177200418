#include "core/table/typed/cell_codes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace rankbound {
namespace {

// Bytes that tell a cell from all others of its column.
template <size_t Words>
using CellKey = std::array<uint64_t, Words>;

constexpr uint32_t kNoCodeYet = UINT32_MAX;

template <size_t Words>
struct CachedCode {
  bool Has(const CellKey<Words>& other) const {
    uint64_t difference = 0;
#pragma GCC unroll 8
    for (size_t word = 0; word < Words; ++word) difference |= key[word] ^ other[word];
    return difference == 0;
  }

  CellKey<Words> key = {};
  uint32_t code = kNoCodeYet;
};

template <size_t Words>
size_t HashOfKey(const CellKey<Words>& key) {
  uint64_t hash = 0;
#pragma GCC unroll 8
  for (const uint64_t word : key) hash = (hash ^ word ^ (hash >> 32)) * 0x9E3779B97F4A7C15;
  return hash >> 53;
}

// `key_of` gives false for a cell that has no key. Unless everything is inlined, a key goes through
// memory, which takes several times as long.
template <size_t Words>
[[gnu::flatten]] void CodeByKeys(const TypedColumn& column, size_t begin,
                                 absl::FunctionRef<uint32_t(size_t)> code_of,
                                 std::span<uint32_t> out, auto key_of) {
  std::vector<CachedCode<Words>> entries(
      std::bit_ceil(std::clamp<size_t>(out.size() / 16, 4, 2048)));
  CachedCode<Words>* const cache = entries.data();
  const size_t mask = entries.size() - 1;
  const bool has_nulls = !column.validity.empty();
  uint32_t of_null = kNoCodeYet;
  const auto code_of_row = [&](size_t row) {
    if (has_nulls && column.IsNull(row))
      return of_null != kNoCodeYet ? of_null : of_null = code_of(row);
    CellKey<Words> key;
    if (!key_of(row, key)) [[unlikely]]
      return code_of(row);
    const size_t place = HashOfKey(key) & mask;
    if (cache[place].Has(key) && cache[place].code != kNoCodeYet) [[likely]]
      return cache[place].code;
    // A second place keeps two common values from driving each other out.
    CachedCode<Words>& second = cache[place ^ 1];
    if (second.Has(key) && second.code != kNoCodeYet) return second.code;
    second = cache[place];
    cache[place] = {key, code_of(row)};
    return cache[place].code;
  };
  for (size_t row = 0; row < out.size(); ++row) out[row] = code_of_row(begin + row);
}

// The bytes from `first` up to `last`, and their number. It reads past them, and masks that out,
// so that no branch depends on their number.
template <size_t Words>
bool KeyOfBytes(std::string_view buffer, uint64_t first, uint64_t last, CellKey<Words>& key) {
  static constexpr auto kMask = [] {
    std::array<char, 2 * sizeof(key)> mask = {};
    std::fill_n(mask.begin(), sizeof(key), '\xFF');
    return mask;
  }();
  const uint64_t size = last - first;
  if (size >= sizeof(key) || first > buffer.size() || buffer.size() - first < sizeof(key))
    return false;
#pragma GCC unroll 8
  for (size_t word = 0; word < Words; ++word) {
    key[word] = LoadUnaligned<uint64_t>(buffer.data() + first + 8 * word) &
                LoadUnaligned<uint64_t>(kMask.data() + sizeof(key) - size + 8 * word);
  }
  key.back() |= size << 56;
  return true;
}

// `first_of` and `last_of` a row say where in `buffer` its bytes are.
void CodeByBytes(const TypedColumn& column, size_t begin,
                 absl::FunctionRef<uint32_t(size_t)> code_of, std::span<uint32_t> out,
                 std::string_view buffer, auto first_of, auto last_of) {
  const auto key_of = [=](size_t row, auto& key) {
    return KeyOfBytes(buffer, first_of(row), last_of(row), key);
  };
  constexpr size_t kRowsToMeasure = 256;
  uint64_t longest = 0;
  for (size_t row = begin; row < begin + std::min(out.size(), kRowsToMeasure); ++row)
    longest = std::max(longest, last_of(row) - first_of(row));
  if (longest < sizeof(CellKey<1>)) return CodeByKeys<1>(column, begin, code_of, out, key_of);
  if (longest < sizeof(CellKey<2>)) return CodeByKeys<2>(column, begin, code_of, out, key_of);
  CodeByKeys<6>(column, begin, code_of, out, key_of);
}

template <typename Offset>
void CodeByOffsets(const TypedColumn& column, size_t begin,
                   absl::FunctionRef<uint32_t(size_t)> code_of, std::span<uint32_t> out) {
  const auto first_of = [start = column.At(0), stride = column.stride](size_t row) -> uint64_t {
    return LoadUnaligned<Offset>(start + row * stride);
  };
  CodeByBytes(column, begin, code_of, out, column.data[0], first_of,
              [first_of](size_t row) { return first_of(row + 1); });
}

template <typename Word>
void CodeByWord(const TypedColumn& column, size_t begin,
                absl::FunctionRef<uint32_t(size_t)> code_of, std::span<uint32_t> out) {
  CodeByKeys<1>(column, begin, code_of, out,
                [start = column.At(0), stride = column.stride](size_t row, CellKey<1>& key) {
                  key[0] = LoadUnaligned<Word>(start + row * stride);
                  return true;
                });
}

// For a column with no nulls.
void CodeByByte(const TypedColumn& column, size_t begin,
                absl::FunctionRef<uint32_t(size_t)> code_of, std::span<uint32_t> out) {
  std::array<uint32_t, 256> codes;
  codes.fill(kNoCodeYet);
  const char* const start = column.At(begin);
  for (size_t row = 0, stride = column.stride; row < out.size(); ++row) {
    uint32_t& code = codes[static_cast<uint8_t>(start[row * stride])];
    if (code == kNoCodeYet) [[unlikely]]
      code = code_of(begin + row);
    out[row] = code;
  }
}

}  // namespace

void CodeCells(const TypedColumn& column, size_t begin,
               absl::FunctionRef<uint32_t(size_t row)> code_of, std::span<uint32_t> out) {
  using enum CellType::Layout;
  const CellType& type = column.type;
  if (type.layout == kNone || type.kind == CellType::Kind::kList) {
    for (size_t row = 0; row < out.size(); ++row) out[row] = code_of(begin + row);
  } else if (type.layout == kBits) {
    CodeByKeys<1>(column, begin, code_of, out, [&](size_t row, CellKey<1>& key) {
      key[0] = column.Integer(row);
      return true;
    });
  } else if (type.layout == kViews) {
    CodeByKeys<2>(column, begin, code_of, out,
                  [start = column.At(0), stride = column.stride](size_t row, CellKey<2>& key) {
                    key = {LoadUnaligned<uint64_t>(start + row * stride),
                           LoadUnaligned<uint64_t>(start + row * stride + 8)};
                    return true;
                  });
  } else if (type.layout == kOffsets) {
    type.width == 4 ? CodeByOffsets<uint32_t>(column, begin, code_of, out)
                    : CodeByOffsets<uint64_t>(column, begin, code_of, out);
  } else if (type.width == 1) {
    column.validity.empty() ? CodeByByte(column, begin, code_of, out)
                            : CodeByWord<uint8_t>(column, begin, code_of, out);
  } else if (type.width == 2) {
    CodeByWord<uint16_t>(column, begin, code_of, out);
  } else if (type.width == 4) {
    CodeByWord<uint32_t>(column, begin, code_of, out);
  } else if (type.width == 8) {
    CodeByWord<uint64_t>(column, begin, code_of, out);
  } else {
    const auto first_of = [offset = column.offset, stride = column.stride](size_t row) -> uint64_t {
      return (offset + row) * stride;
    };
    CodeByBytes(column, begin, code_of, out, column.values, first_of,
                [first_of, width = type.width](size_t row) { return first_of(row) + width; });
  }
}

}  // namespace rankbound

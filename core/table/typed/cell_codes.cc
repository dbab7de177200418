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

template <size_t Words>
class CodeCache {
 public:
  static constexpr uint32_t kEmpty = UINT32_MAX;

  explicit CodeCache(size_t rows)
      : entries_(std::bit_ceil(std::clamp<size_t>(rows / 4, 4, kMostEntries))) {}

  // kEmpty if the key is new. It then takes the place of another.
  uint32_t& operator[](const CellKey<Words>& key) {
    uint64_t hash = 0;
    for (const uint64_t word : key) hash = (hash ^ word ^ (hash >> 32)) * 0x9E3779B97F4A7C15;
    const size_t place = (hash >> 53) & (entries_.size() - 1);
    if (Holds(entries_[place], key)) [[likely]]
      return entries_[place].code;
    // A second place keeps two common values from driving each other out.
    if (Holds(entries_[place ^ 1], key)) return entries_[place ^ 1].code;
    entries_[place ^ 1] = entries_[place];
    entries_[place] = {key};
    return entries_[place].code;
  }

 private:
  static constexpr size_t kMostEntries = 2048;
  struct Entry {
    CellKey<Words> key = {};
    uint32_t code = kEmpty;
  };

  static bool Holds(const Entry& entry, const CellKey<Words>& key) {
    uint64_t difference = 0;
    for (size_t word = 0; word < Words; ++word) difference |= entry.key[word] ^ key[word];
    return difference == 0;
  }

  std::vector<Entry> entries_;
};

// `key_of` gives false for a cell that has no key.
template <size_t Words>
void CodeByKeys(const TypedColumn& column, size_t begin,
                absl::FunctionRef<uint32_t(size_t)> code_of, std::span<uint32_t> out, auto key_of) {
  CodeCache<Words> cache(out.size());
  uint32_t of_null = cache.kEmpty;
  const bool has_nulls = !column.validity.empty();
  for (size_t row = begin; uint32_t& code : out) {
    CellKey<Words> key;
    uint32_t of_no_key = cache.kEmpty;
    uint32_t& known = has_nulls && column.IsNull(row) ? of_null
                      : key_of(row, key)              ? cache[key]
                                                      : of_no_key;
    if (known == cache.kEmpty) [[unlikely]]
      known = code_of(row);
    code = known;
    ++row;
  }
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
    CodeByKeys<2>(column, begin, code_of, out, [&](size_t row, CellKey<2>& key) {
      key = LoadUnaligned<CellKey<2>>(column.At(row));
      return true;
    });
  } else if (type.layout == kOffsets) {
    type.width == 4 ? CodeByOffsets<uint32_t>(column, begin, code_of, out)
                    : CodeByOffsets<uint64_t>(column, begin, code_of, out);
  } else if (type.width == 1) {
    CodeByWord<uint8_t>(column, begin, code_of, out);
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

#ifndef RANKBOUND_CORE_TABLE_TYPED_TYPED_COLUMN_H_
#define RANKBOUND_CORE_TABLE_TYPED_TYPED_COLUMN_H_

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

namespace rankbound {

template <typename T>
T LoadUnaligned(const char* at) {
  T value;
  std::memcpy(&value, at, sizeof(value));
  return value;
}

// What the cells of a typed column are, and how they lie in memory.
struct CellType {
  enum class Kind {
    kUnreadable,
    kNull,
    kBoolean,
    kSigned,
    kUnsigned,
    kFloat,
    kDecimal,
    kDate,
    kTimestamp,
    kTimeOfDay,
    kDuration,
    kPeriod,  // pandas' Period: months, quarters or years since 1970.
    kText,
    kBinary,
    kPaddedText,  // NumPy's S.
    kWideText,    // NumPy's U.
    kList,
    kStruct,
  };
  enum class Layout { kNone, kBits, kFixed, kOffsets, kViews };

  // From a format string of Arrow's C data interface, or one of those that typed_parser.h adds.
  static CellType Of(std::string_view format);

  bool is_number() const {
    return (kind >= Kind::kBoolean && kind <= Kind::kDecimal) || kind == Kind::kDuration;
  }
  bool is_date() const { return kind == Kind::kDate || kind == Kind::kTimestamp; }
  bool is_text() const { return kind >= Kind::kText && kind <= Kind::kWideText; }

  Kind kind = Kind::kUnreadable;
  Layout layout = Layout::kNone;
  size_t width = 0;  // Of a value, an offset or a view, in bytes.
  // A decimal's digits after the point, a time's ticks a second, a period's months, or the length
  // of every list.
  int64_t scale = 0;
  std::string detail;  // A timestamp's zone, or why the cells are unreadable.
};

// A view of one column in Arrow's memory layout. Its type stays from batch to batch.
struct TypedColumn {
  static constexpr size_t kLongestInlineView = 12;

  // Whether the buffers, and those of the children, are long enough for `size` cells. Everything
  // below needs that. What the cells point to is checked as they are read.
  bool IsWhole() const;

  // The column in which the cells are spelled out.
  const TypedColumn& plain() const { return is_coded ? children[0] : *this; }

  bool IsNull(size_t row) const { return !validity.empty() && !Bit(validity, offset + row); }
  const char* At(size_t row) const { return values.data() + (offset + row) * stride; }
  // Of whole numbers, booleans, codes, times and offsets.
  int64_t Integer(size_t row) const {
    if (type.layout == CellType::Layout::kBits) return Bit(values, offset + row);
    const char* const at = At(row);
    const bool is_unsigned = type.kind == CellType::Kind::kUnsigned;
    switch (type.width) {
      case 1:
        return is_unsigned ? int64_t{LoadUnaligned<uint8_t>(at)} : LoadUnaligned<int8_t>(at);
      case 2:
        return is_unsigned ? int64_t{LoadUnaligned<uint16_t>(at)} : LoadUnaligned<int16_t>(at);
      case 4:
        return is_unsigned ? int64_t{LoadUnaligned<uint32_t>(at)} : LoadUnaligned<int32_t>(at);
      default:
        return LoadUnaligned<int64_t>(at);
    }
  }
  // The bytes of a cell that is no bit and no list. Nothing if they lie outside the buffers.
  std::optional<std::string_view> Bytes(size_t row) const;

  std::string name;
  CellType type;
  // The cells are places in the only child, which is their dictionary.
  bool is_coded = false;
  bool is_ordered = false;
  // The table's author declared it to be categories.
  bool is_category = false;
  std::optional<absl::TimeZone> zone;  // Once it has been looked up.
  std::vector<TypedColumn> children;

  size_t size = 0;
  size_t offset = 0;          // Of the first cell in `validity` and `values`, in cells.
  size_t stride = 0;          // From one value to the next, in bytes.
  std::string_view validity;  // Empty if no cell is null.
  std::string_view values;    // Or offsets, or views.
  std::vector<std::string_view> data;

 private:
  static bool Bit(std::string_view bits, size_t place) {
    return ((static_cast<uint8_t>(bits[place / 8]) >> (place % 8)) & 1) != 0;
  }
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_TYPED_TYPED_COLUMN_H_

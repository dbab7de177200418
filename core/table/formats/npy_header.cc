#include "core/table/formats/npy_header.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

#include "core/table/errors.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

// Reads the few kinds of Python literal that NumPy writes.
class LiteralCursor {
 public:
  explicit LiteralCursor(std::string_view text) : text_(text) {}

  bool Eat(std::string_view token) {
    while (text_.starts_with(' ')) text_.remove_prefix(1);
    if (!text_.starts_with(token)) return false;
    text_.remove_prefix(token.size());
    return true;
  }

  std::optional<uint64_t> EatCount() {
    Eat("");
    uint64_t count = 0;
    const auto [end, error] = std::from_chars(text_.data(), text_.data() + text_.size(), count);
    text_.remove_prefix(end - text_.data());
    return error == std::errc() ? std::optional(count) : std::nullopt;
  }

  std::optional<std::string> EatString() {
    const char quote = Eat("'") ? '\'' : Eat("\"") ? '"' : '\0';
    std::string value;
    while (quote != '\0' && !text_.empty()) {
      const char c = Take(1)[0];
      if (c == quote) return value;
      if (c != '\\') {
        value += c;
        continue;
      }
      const std::string_view escape = Take(1);
      const size_t digits = escape == "x" ? 2 : escape == "u" ? 4 : escape == "U" ? 8 : 0;
      if (digits == 0) {
        value += escape == "n" ? "\n" : escape == "t" ? "\t" : escape == "r" ? "\r" : escape;
        continue;
      }
      const std::string_view hex = Take(digits);
      uint32_t point = 0;
      std::from_chars(hex.data(), hex.data() + hex.size(), point, 16);
      AppendUtf8(point, value);
    }
    return std::nullopt;
  }

 private:
  std::string_view Take(size_t size) {
    const std::string_view taken = text_.substr(0, size);
    text_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view text_;
};

absl::Status UnknownNpyHeader() {
  return InvalidArgument(
      "the npy file's header is damaged, or describes nested records; save a matrix or flat "
      "records");
}

// A field of a type that cannot be read is only measured, so that it does no harm unless it is
// used.
absl::Status AddNpyField(const std::string& type, uint64_t repeats, const TableLimits& limits,
                         NpyLayout& layout) {
  if (std::ssize(layout.fields) >= limits.max_columns) return TooManyColumns(limits);
  const char kind = type.size() > 2 ? type[1] : '?';
  const uint64_t size = kind == '?' ? 0 : LiteralCursor(type.substr(2)).EatCount().value_or(0);
  if (size == 0 || repeats == 0) return UnreadableNpyType(type);
  if (std::cmp_greater(size, limits.max_cell_bytes) || repeats > limits.max_cell_bytes / size)
    return CellTooLong(limits);
  const bool is_number = (kind == 'f' && (size == 4 || size == 8)) || (kind == 'b' && size == 1) ||
                         ((kind == 'i' || kind == 'u') && size <= 8 && std::has_single_bit(size));
  const bool is_readable = std::endian::native == std::endian::little && type[0] != '>' &&
                           repeats == 1 && (is_number || kind == 'S' || kind == 'U');
  layout.fields.push_back({is_readable ? kind : 'V', (kind == 'U' ? 4 : 1) * size * repeats,
                           layout.row_bytes, is_readable ? "" : type});
  layout.row_bytes += layout.fields.back().size;
  return absl::OkStatus();
}

// The number of values in a field such as ('name', '<f8', (2, 3)), after its type.
uint64_t EatRepeats(LiteralCursor& cursor) {
  constexpr uint64_t kMost = 1 << 30;
  uint64_t repeats = 1;
  if (!cursor.Eat(",") || !cursor.Eat("(")) return repeats;
  for (; const auto count = cursor.EatCount(); cursor.Eat(","))
    repeats = std::min(kMost, repeats * std::min(kMost, *count));
  return cursor.Eat(")") ? repeats : 0;
}

}  // namespace

absl::Status UnreadableNpyType(const std::string& type) {
  return InvalidArgument(
      "the npy file has the type {}; use single little-endian numbers, booleans or fixed-width "
      "text",
      Quoted(type));
}

absl::StatusOr<NpyLayout> ParseNpyHeader(std::string_view text, const TableLimits& limits) {
  NpyLayout layout;
  LiteralCursor cursor(text);
  if (!cursor.Eat("{") || !cursor.Eat("'descr':")) return UnknownNpyHeader();
  const std::optional<std::string> single_type = cursor.EatString();
  if (!single_type) {
    for (cursor.Eat("["); cursor.Eat("("); cursor.Eat(",")) {
      const std::optional<std::string> name = cursor.EatString();
      const std::optional<std::string> type = cursor.Eat(",") ? cursor.EatString() : std::nullopt;
      const uint64_t repeats = EatRepeats(cursor);
      if (!name || !type || !cursor.Eat(")")) return UnknownNpyHeader();
      RB_RETURN_IF_ERROR(AddNpyField(*type, repeats, limits, layout));
      layout.names.push_back(Composed(Trim(*name)));
    }
    if (!cursor.Eat("]")) return UnknownNpyHeader();
  }
  if (!cursor.Eat(",") || !cursor.Eat("'fortran_order':")) return UnknownNpyHeader();
  const bool is_by_column = cursor.Eat("True");
  if (!is_by_column && !cursor.Eat("False")) return UnknownNpyHeader();
  if (!cursor.Eat(",") || !cursor.Eat("'shape':") || !cursor.Eat("(")) return UnknownNpyHeader();
  const std::optional<uint64_t> rows = cursor.EatCount();
  cursor.Eat(",");
  const uint64_t width = single_type ? cursor.EatCount().value_or(1) : 0;
  if (!rows || !cursor.Eat(")")) {
    return InvalidArgument(
        "the npy file must have one or two dimensions, or one if it has records");
  }
  for (uint64_t column = 0; column < width; ++column) {
    RB_RETURN_IF_ERROR(AddNpyField(*single_type, 1, limits, layout));
  }
  if (layout.fields.empty()) return InvalidArgument("the table has no columns");
  if (std::cmp_greater(*rows, limits.max_rows)) return TooManyRows(limits);
  layout.rows = *rows;
  layout.is_by_column = is_by_column && width > 1;
  return layout;
}

}  // namespace rankbound

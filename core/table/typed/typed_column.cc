#include "core/table/typed/typed_column.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "core/base/status.h"

namespace rankbound {
namespace {

static_assert(std::endian::native == std::endian::little);

// Takes a number, and a comma after it, from the front of a format.
std::optional<int32_t> EatParameter(std::string_view& text) {
  int32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  text.remove_prefix(text.starts_with(','));
  return number;
}

std::optional<CellType> TypeOfLetter(char letter) {
  using enum CellType::Kind;
  using enum CellType::Layout;
  if (const size_t place = std::string_view("cCsSiIlL").find(letter); place != std::string::npos)
    return CellType{place % 2 == 0 ? kSigned : kUnsigned, kFixed, size_t{1} << (place / 2)};
  if (const size_t place = std::string_view("efg").find(letter); place != std::string::npos)
    return CellType{kFloat, kFixed, size_t{2} << place};
  if (const size_t place = std::string_view("uUzZ").find(letter); place != std::string::npos)
    return CellType{place < 2 ? kText : kBinary, kOffsets, size_t{4} << (place % 2)};
  if (letter == 'b') return CellType{kBoolean, kBits};
  return letter == 'n' ? std::optional(CellType{kNull}) : std::nullopt;
}

std::optional<CellType> TypeOfTime(std::string_view format) {
  using enum CellType::Kind;
  using enum CellType::Layout;
  constexpr int64_t kTicks[] = {1, 1'000, 1'000'000, 1'000'000'000};
  if (format == "tdD") return CellType{kDate, kFixed, 4};
  if (format == "tDp") return CellType{kDuration, kFixed, 12, kTicks[1]};
  const size_t unit = std::string_view("smun").find(format[2]);
  if (unit == std::string::npos) return std::nullopt;
  if (format == "tdm") return CellType{kTimestamp, kFixed, 8, kTicks[unit]};
  if (format[1] == 't') return CellType{kTimeOfDay, kFixed, unit < 2 ? 4U : 8U, kTicks[unit]};
  if (format[1] == 'D') return CellType{kDuration, kFixed, 8, kTicks[unit]};
  if (format[1] != 's' || format.size() < 4) return std::nullopt;
  return CellType{kTimestamp, kFixed, 8, kTicks[unit], std::string(format.substr(4))};
}

// pandas describes the unit as {"freq": "M"}.
CellType TypeOfPeriod(std::string_view description) {
  using enum CellType::Kind;
  using enum CellType::Layout;
  const auto is = [&](const char* unit) {
    return description.find(fmt::format("\"{}\"", unit)) != std::string_view::npos;
  };
  if (is("D")) return {kDate, kFixed, 8};
  for (const auto& [unit, months] :
       {std::pair{"M", 1}, {"Q-DEC", 3}, {"Y-DEC", 12}, {"A-DEC", 12}}) {
    if (is(unit)) return {kPeriod, kFixed, 8, months};
  }
  return {.detail = "it holds periods other than days or the calendar's months, quarters or years"};
}

std::optional<CellType> TypeOfDecimal(std::string_view parameters) {
  constexpr int kMostDigits = 100;
  const std::optional<int32_t> precision = EatParameter(parameters);
  const std::optional<int32_t> scale = EatParameter(parameters);
  const auto bits = static_cast<uint32_t>(EatParameter(parameters).value_or(128));
  if (!precision || !scale || *scale < -kMostDigits || *scale > kMostDigits || bits < 32 ||
      bits > 256 || !std::has_single_bit(bits))
    return std::nullopt;
  return CellType{CellType::Kind::kDecimal, CellType::Layout::kFixed, bits / 8, *scale};
}

std::optional<CellType> TypeOfFormat(std::string_view format) {
  using enum CellType::Kind;
  using enum CellType::Layout;
  if (format.size() == 1) return TypeOfLetter(format[0]);
  if (format == "vu" || format == "vz")
    return CellType{format == "vu" ? kText : kBinary, kViews, 16};
  if (format == "+l" || format == "+L") return CellType{kList, kOffsets, format == "+l" ? 4U : 8U};
  if (format == "+s") return CellType{kStruct};
  if (format.starts_with("tP:")) return TypeOfPeriod(format.substr(3));
  if (format.starts_with('t') && format.size() >= 3) return TypeOfTime(format);
  if (format.starts_with("d:")) return TypeOfDecimal(format.substr(2));
  const std::string_view stem = format.substr(0, format.find(':') + 1);
  format.remove_prefix(stem.size());
  const int32_t count = EatParameter(format).value_or(0);
  if (count <= 0) return std::nullopt;
  const auto width = static_cast<size_t>(count);
  if (stem == "w:") return CellType{kBinary, kFixed, width};
  if (stem == "S:") return CellType{kPaddedText, kFixed, width};
  if (stem == "U:") return CellType{kWideText, kFixed, 4 * width};
  return stem == "+w:" ? std::optional(CellType{kList, kNone, 0, count}) : std::nullopt;
}

}  // namespace

CellType CellType::Of(std::string_view format) {
  if (format.starts_with('!')) return {.detail = "it is " + Quoted(format.substr(1))};
  std::optional<CellType> type = TypeOfFormat(format);
  if (type) return *std::move(type);
  return {.detail = format == "+m" ? "it holds maps" : "it has the Arrow type " + Quoted(format)};
}

bool TypedColumn::IsWhole() const {
  using enum CellType::Layout;
  if (type.kind == CellType::Kind::kUnreadable || size == 0) return true;
  constexpr size_t kMostCells = size_t{1} << 40;
  if (size > kMostCells || offset > kMostCells) return false;
  const size_t end = offset + size;
  if (!validity.empty() && 8 * validity.size() < end) return false;
  if (type.layout == kBits && 8 * values.size() < end) return false;
  if (type.layout != kBits && type.layout != kNone) {
    const size_t last = type.layout == kOffsets ? end : end - 1;
    if (stride == 0 || values.size() < type.width || (values.size() - type.width) / stride < last)
      return false;
  }
  if (type.is_text() && type.layout == kOffsets && data.empty()) return false;
  return std::ranges::all_of(children, [&](const TypedColumn& child) {
    return child.IsWhole() && (type.kind != CellType::Kind::kStruct || child.size >= end);
  });
}

std::optional<std::string_view> TypedColumn::Bytes(size_t row) const {
  const auto within = [](std::string_view buffer, uint64_t begin, uint64_t end) {
    return begin <= end && end <= buffer.size() ? std::optional(buffer.substr(begin, end - begin))
                                                : std::nullopt;
  };
  if (type.layout == CellType::Layout::kOffsets)
    return within(data[0], Integer(row), Integer(row + 1));
  const char* const at = At(row);
  if (type.layout != CellType::Layout::kViews) return std::string_view(at, type.width);
  const uint64_t length = LoadUnaligned<uint32_t>(at);
  if (length <= kLongestInlineView) return std::string_view(at + 4, length);
  const uint64_t buffer = LoadUnaligned<uint32_t>(at + 8);
  const uint64_t begin = LoadUnaligned<uint32_t>(at + 12);
  return buffer < data.size() ? within(data[buffer], begin, begin + length) : std::nullopt;
}

}  // namespace rankbound

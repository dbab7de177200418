#include "core/table/typed/typed_cells.h"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iterator>

#include "absl/strings/ascii.h"
#include "absl/time/civil_time.h"
#include "core/base/status.h"
#include "core/table/number.h"
#include "core/table/text.h"
#include "core/table/typed/narrow_floats.h"

namespace rankbound {
namespace {

using CellKind = CellType::Kind;

// Spark ML keeps the entries of a vector in a field of this name.
const TypedColumn* EntriesOfStruct(const TypedColumn& column) {
  const auto found = std::ranges::find(column.children, "values", &TypedColumn::name);
  return found == column.children.end() ? nullptr : &*found;
}

bool IsListOfNumbers(const TypedColumn& column) {
  return column.type.kind == CellKind::kList && column.children.size() == 1 &&
         !column.children[0].is_coded && column.children[0].type.is_number();
}

// Every digit, with as many after the point as the type has.
void SpellDecimal(const TypedColumn& column, size_t row, std::string& out) {
  std::array<uint32_t, 8> storage = {};
  const std::span<uint32_t> limbs(storage.data(), column.type.width / 4);
  std::memcpy(limbs.data(), column.At(row), column.type.width);
  const bool is_negative = (limbs.back() >> 31) != 0;
  for (bool carries = true; uint32_t& limb : limbs) {
    if (!is_negative) break;
    limb = ~limb + carries;
    carries &= limb == 0;
  }
  // From the last digit to the first.
  const int64_t scale = column.type.scale;
  out.assign(std::max<int64_t>(0, -scale), '0');
  while (std::ranges::any_of(limbs, [](uint32_t limb) { return limb != 0; })) {
    constexpr uint64_t kNineDigits = 1'000'000'000;
    uint64_t rest = 0;
    for (size_t place = limbs.size(); place-- > 0;) {
      rest = (rest << 32) | limbs[place];
      limbs[place] = static_cast<uint32_t>(rest / kNineDigits);
      rest %= kNineDigits;
    }
    for (int digit = 0; digit < 9; ++digit, rest /= 10) out += static_cast<char>('0' + rest % 10);
  }
  const size_t after_point = std::max<int64_t>(0, scale);
  out.resize(std::max(out.find_last_not_of('0') + 1, after_point + 1), '0');
  if (after_point > 0) out.insert(after_point, ".");
  if (is_negative) out += '-';
  std::ranges::reverse(out);
}

double NumberOfDecimal(const TypedColumn& column, size_t row, std::string& room) {
  SpellDecimal(column, row, room);
  double value = 0;
  std::from_chars(room.data(), room.data() + room.size(), value);
  return value;
}

struct SplitTicks {
  int64_t seconds;
  int64_t nanoseconds;  // From 0 up.
};

SplitTicks TimeOfCell(const TypedColumn& column, size_t row) {
  const int64_t ticks = column.Integer(row);
  if (column.type.kind == CellKind::kDate)
    return {86'400 * std::clamp<int64_t>(ticks, INT32_MIN, INT32_MAX), 0};
  const int64_t scale = column.type.scale;
  const int64_t rest = ticks % scale;
  return {ticks / scale - (rest < 0), (rest < 0 ? rest + scale : rest) * (1'000'000'000 / scale)};
}

// As Python prints it.
void AppendClock(int hour, int minute, int second, int64_t nanoseconds, std::string& out) {
  const auto end = std::back_inserter(out);
  fmt::format_to(end, "{:02}:{:02}:{:02}", hour, minute, second);
  if (nanoseconds % 1000 != 0) {
    fmt::format_to(end, ".{:09}", nanoseconds);
  } else if (nanoseconds != 0) {
    fmt::format_to(end, ".{:06}", nanoseconds / 1000);
  }
}

// On the clock of its own zone, so that it falls in the month in which its author sees it.
void SpellTime(const TypedColumn& column, size_t row, std::string& out) {
  const auto [seconds, nanoseconds] = TimeOfCell(column, row);
  const int ahead = column.zone ? column.zone->At(absl::FromUnixSeconds(seconds)).offset / 60 : 0;
  const absl::CivilSecond clock = absl::CivilSecond(1970) + seconds + int64_t{60} * ahead;
  const auto end = std::back_inserter(out);
  if (column.type.kind != CellKind::kTimeOfDay) {
    fmt::format_to(end, "{:04}-{:02}-{:02}", clock.year(), clock.month(), clock.day());
    if (!column.zone && seconds % 86'400 == 0 && nanoseconds == 0) return;
    out += ' ';
  }
  AppendClock(clock.hour(), clock.minute(), clock.second(), nanoseconds, out);
  if (!column.zone) return;
  fmt::format_to(end, "{}{:02}:{:02}", ahead < 0 ? '-' : '+', std::abs(ahead) / 60,
                 std::abs(ahead) % 60);
}

// As pandas prints it.
std::string SpelledPeriod(int64_t count, int64_t months) {
  const absl::CivilMonth start =
      absl::CivilMonth(1970) + months * std::clamp<int64_t>(count, INT32_MIN, INT32_MAX);
  if (months == 12) return std::to_string(start.year());
  return months == 3 ? fmt::format("{}Q{}", start.year(), (start.month() + 2) / 3)
                     : fmt::format("{}-{:02}", start.year(), start.month());
}

std::string_view SpelledNumber(auto number, std::string& room) {
  room.resize(32);
  return {room.data(), std::to_chars(room.data(), room.data() + room.size(), number).ptr};
}

std::string_view SpelledReal(double number, std::string& room) {
  if (std::isnan(number)) return {};
  const bool is_whole = std::abs(number) < 1e15 && number == std::floor(number);
  return is_whole ? SpelledNumber(static_cast<int64_t>(number), room) : SpelledNumber(number, room);
}

// Bytes that are no text are written in hexadecimal, or else trimming and case would join some.
// Sixteen of them are written as a UUID.
std::string_view SpelledBytes(std::string_view bytes, std::string& room) {
  constexpr size_t kUuidBytes = 16;
  const auto is_control = [](unsigned char c) { return c < ' ' && !absl::ascii_isspace(c); };
  const bool is_uuid = bytes.size() == kUuidBytes;
  if (std::ranges::none_of(bytes, is_control) &&
      (!is_uuid || simdjson::validate_utf8(bytes.data(), bytes.size())))
    return bytes;
  for (size_t at = 0; at < bytes.size(); ++at) {
    if (is_uuid && at >= 4 && at <= 10 && at % 2 == 0) room += '-';
    const auto byte = static_cast<uint8_t>(bytes[at]);
    for (const int digit : {byte >> 4, byte & 15}) room += "0123456789abcdef"[digit];
  }
  return room;
}

std::string_view SpelledText(CellKind kind, std::string_view bytes, std::string& room) {
  if (kind == CellKind::kText) return bytes;
  if (kind == CellKind::kBinary) return SpelledBytes(bytes, room);
  const size_t used = bytes.find_last_not_of('\0') + 1;
  if (kind == CellKind::kPaddedText) return SpelledBytes(bytes.substr(0, used), room);
  for (size_t at = 0; at < used; at += 4) AppendUtf8(LoadUnaligned<uint32_t>(&bytes[at]), room);
  return room;
}

template <typename T>
void ConvertCells(const TypedColumn& column, size_t begin, std::span<double> out, auto convert) {
  const char* at = column.At(begin);
  const size_t stride = column.stride;
  for (double& number : out) {
    number = convert(LoadUnaligned<T>(at));
    at += stride;
  }
}

template <typename T>
void WidenCells(const TypedColumn& column, size_t begin, std::span<double> out) {
  ConvertCells<T>(column, begin, out, [](T value) { return static_cast<double>(value); });
}

void WidenFloats(const TypedColumn& column, size_t begin, bool as_printed, std::span<double> out) {
  if (column.type.width == sizeof(double) && column.stride == sizeof(double)) {
    std::memcpy(out.data(), column.At(begin), out.size_bytes());
  } else if (column.type.width == sizeof(double)) {
    WidenCells<double>(column, begin, out);
  } else if (column.type.width != sizeof(float)) {
    ConvertCells<uint16_t>(column, begin, out, as_printed ? HalfAsPrinted : ValueOfHalf);
  } else if (as_printed) {
    ConvertCells<float>(column, begin, out, SingleAsPrinted);
  } else {
    WidenCells<float>(column, begin, out);
  }
}

// Parquet's INTERVAL has months, days and milliseconds. A month is 30 days, as it is to DuckDB.
double SecondsOfInterval(std::array<uint32_t, 3> parts) {
  return (86'400'000 * (30.0 * parts[0] + parts[1]) + parts[2]) / 1000;
}

void BlankNulls(const TypedColumn& column, size_t begin, std::span<double> out) {
  if (column.validity.empty()) return;
  for (size_t row = 0; row < out.size(); ++row)
    out[row] = column.IsNull(begin + row) ? NAN : out[row];
}

std::optional<absl::TimeZone> ZoneOfName(const std::string& name) {
  if (name == "UTC" || name == "Etc/UTC" || name == "Z") return absl::UTCTimeZone();
  if (absl::Time time;
      (name[0] == '+' || name[0] == '-') && absl::ParseTime("%Ez", name, &time, nullptr))
    return absl::FixedTimeZone(static_cast<int>(-absl::ToUnixSeconds(time)));
  // Abseil would open any other name as a path.
  constexpr size_t kLongestName = 40;
  const auto may_occur = [](char c) {
    return absl::ascii_isalnum(c) || c == '/' || c == '_' || c == '-' || c == '+';
  };
  absl::TimeZone zone;
  const bool is_known = name.size() <= kLongestName && absl::ascii_isupper(name[0]) &&
                        std::ranges::all_of(name, may_occur) && absl::LoadTimeZone(name, &zone);
  return is_known ? std::optional(zone) : std::nullopt;
}

}  // namespace

absl::Status DamagedCells() { return InvalidArgument("its cells are damaged"); }

bool HoldsNumbers(const TypedColumn& column) {
  const TypedColumn& plain = column.plain();
  if (plain.type.kind != CellKind::kStruct) return plain.type.is_number() || IsListOfNumbers(plain);
  const TypedColumn* entries = EntriesOfStruct(plain);
  return entries != nullptr && IsListOfNumbers(*entries);
}

std::string WhyUnreadable(const TypedColumn& column) {
  const CellKind own = column.type.kind;
  if (column.is_coded && ((own != CellKind::kSigned && own != CellKind::kUnsigned) ||
                          column.children.size() != 1 || column.children[0].is_coded))
    return "its dictionary is damaged";
  const CellType& type = column.plain().type;
  if (type.kind == CellKind::kUnreadable) return type.detail;
  if (type.kind < CellKind::kList || HoldsNumbers(column)) return "";
  return type.kind == CellKind::kList ? "it holds lists" : "it holds records";
}

bool FindZone(TypedColumn& column) {
  if (column.is_coded) return FindZone(column.children[0]);
  if (column.type.kind != CellKind::kTimestamp || column.type.detail.empty()) return true;
  const std::optional<absl::TimeZone> zone = ZoneOfName(column.type.detail);
  column.zone = zone.value_or(absl::UTCTimeZone());
  return zone.has_value();
}

absl::StatusOr<std::string_view> TextOfCell(const TypedColumn& column, size_t row,
                                            std::string& room) {
  const CellKind kind = column.type.kind;
  if (kind == CellKind::kNull || column.IsNull(row)) return std::string_view();
  if (column.is_coded) {
    const auto code = static_cast<uint64_t>(column.Integer(row));
    return code < column.plain().size ? TextOfCell(column.plain(), code, room) : DamagedCells();
  }
  if (kind == CellKind::kBoolean || kind == CellKind::kSigned)
    return SpelledNumber(column.Integer(row), room);
  if (kind == CellKind::kUnsigned)
    return SpelledNumber(static_cast<uint64_t>(column.Integer(row)), room);
  if (kind == CellKind::kFloat || kind == CellKind::kDuration) {
    double number = 0;
    NumbersOfCells(column, row, /*as_printed=*/true, {&number, 1});
    return SpelledReal(number, room);
  }
  if (kind == CellKind::kList || kind == CellKind::kStruct) {
    RB_ASSIGN_OR_RETURN(const double number, NumberOfVector(column, row, /*as_printed=*/true));
    return SpelledReal(number, room);
  }
  if (kind == CellKind::kPeriod)
    return std::string_view(room = SpelledPeriod(column.Integer(row), column.type.scale));
  room.clear();
  if (column.type.is_text()) {
    const std::optional<std::string_view> bytes = column.Bytes(row);
    if (!bytes) return DamagedCells();
    return SpelledText(kind, *bytes, room);
  }
  kind == CellKind::kDecimal ? SpellDecimal(column, row, room) : SpellTime(column, row, room);
  return std::string_view(room);
}

void NumbersOfCells(const TypedColumn& column, size_t begin, bool as_printed,
                    std::span<double> out) {
  const CellType& type = column.type;
  if (type.kind == CellKind::kFloat) {
    WidenFloats(column, begin, as_printed, out);
  } else if (type.kind == CellKind::kDecimal) {
    std::string room;
    for (size_t row = 0; row < out.size(); ++row)
      out[row] = NumberOfDecimal(column, begin + row, room);
  } else if (type.kind == CellKind::kDuration && type.width > sizeof(int64_t)) {
    ConvertCells<std::array<uint32_t, 3>>(column, begin, out, SecondsOfInterval);
  } else if (type.kind == CellKind::kDuration) {
    // Whole seconds come out the same in every unit.
    ConvertCells<int64_t>(column, begin, out, [scale = type.scale](int64_t ticks) {
      const int64_t seconds = ticks / scale;
      return seconds * scale == ticks ? static_cast<double>(seconds)
                                      : static_cast<double>(ticks) / static_cast<double>(scale);
    });
  } else if (type.width == sizeof(int64_t)) {
    type.kind == CellKind::kSigned ? WidenCells<int64_t>(column, begin, out)
                                   : WidenCells<uint64_t>(column, begin, out);
  } else {
    for (size_t row = 0; row < out.size(); ++row)
      out[row] = static_cast<double>(column.Integer(begin + row));
  }
  BlankNulls(column, begin, out);
}

void DaysOfCells(const TypedColumn& column, size_t begin, std::span<double> out) {
  for (size_t row = 0; row < out.size(); ++row) {
    const auto [seconds, nanoseconds] = TimeOfCell(column, begin + row);
    out[row] =
        absl::ToDoubleSeconds(absl::Seconds(seconds) + absl::Nanoseconds(nanoseconds)) / 86'400;
  }
  BlankNulls(column, begin, out);
}

absl::StatusOr<double> NumberOfVector(const TypedColumn& column, size_t row, bool as_printed) {
  if (column.IsNull(row)) return NAN;
  if (column.type.kind == CellKind::kStruct)
    return NumberOfVector(*EntriesOfStruct(column), column.offset + row, as_printed);
  const bool has_offsets = column.type.layout == CellType::Layout::kOffsets;
  const uint64_t first = has_offsets ? column.Integer(row) : 2 * (column.offset + row);
  const uint64_t length = has_offsets ? column.Integer(row + 1) - first : column.type.scale;
  if (length == 2) {
    const TypedColumn& entries = column.children[0];
    if (first > entries.size || entries.size - first < length) return DamagedCells();
    std::array<double, 2> pair;
    NumbersOfCells(entries, first, as_printed, pair);
    if (AreTwoProbabilities(pair[0], pair[1])) return pair[1];
  }
  return InvalidArgument(
      "it holds vectors, and the only ones that can be read are two probabilities that add up to "
      "1");
}

}  // namespace rankbound

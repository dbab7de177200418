// Any bytes give a well-formed table or a refusal, and the same one however they are cut.

#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "core/table/labels.h"
#include "core/table/reader.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

void Require(bool condition) {
  if (!condition) std::abort();
}

TableOptions OptionsOf(uint8_t bits) {
  TableOptions options{.drop_missing = (bits & 1) != 0};
  if (bits & 2) options.decimal = DecimalMark::kComma;
  if (bits & 4) options.has_header = (bits & 8) != 0;
  if (bits & 16) options.skip_lines = 1;
  if (bits & 32) options.delimiter = bits & 8 ? ' ' : ';';
  if (bits & 64) options.missing_values = {"-1", "x"};
  if (bits & 128) {
    options.select = [](const Header& header) {
      return std::vector<ColumnRequest>{{0, ReadAs::kCategory, true},
                                        {header.size() - 1, ReadAs::kNumber, true},
                                        {header.size() / 2, ReadAs::kText, false}};
    };
  }
  return options;
}

absl::StatusOr<Table> ReadInChunks(std::string_view bytes, uint8_t option_bits, size_t chunk) {
  MemoryBudget budget(512 << 20);
  Work work([] { return absl::OkStatus(); }, budget);
  TableReader reader(OptionsOf(option_bits),
                     {.max_table_bytes = 4 << 20, .max_rows = 100'000, .max_columns = 200}, work);
  for (size_t at = 0; at < bytes.size() && reader.Feed(bytes.substr(at, chunk)).ok();) at += chunk;
  return reader.Finish();
}

void RequireSameColumn(const Column& a, const Column& b, size_t rows) {
  Require(a.size() == rows && b.size() == rows && a.name == b.name && a.type == b.type);
  Require(a.codes == b.codes && a.values == b.values);
  for (size_t row = 0; row < a.numbers.size(); ++row) {
    Require(std::memcmp(&a.numbers[row], &b.numbers[row], sizeof(double)) == 0);
  }
  for (const uint32_t code : a.codes) Require(code == Column::kMissing || code < a.values.size());
  for (const std::string& value : a.values) Require(ToUtf8(value) == value);
  Require(ToUtf8(a.name) == a.name);
}

void Fuzz(std::string_view bytes) {
  // The choices are the last two bytes, so that ordinary files serve as seeds.
  if (bytes.size() < 2) return;
  const uint8_t option_bits = bytes.back() == '\n' ? 0 : bytes.back();
  const size_t chunk = 1 + static_cast<uint8_t>(bytes[bytes.size() - 2]) % 64;
  if (option_bits != 0) bytes.remove_suffix(2);

  const absl::StatusOr<Table> whole = ReadInChunks(bytes, option_bits, bytes.size());
  const absl::StatusOr<Table> cut = ReadInChunks(bytes, option_bits, chunk);
  Require(whole.ok() == cut.ok());
  if (!whole.ok()) {
    Require(absl::IsInvalidArgument(whole.status()) || absl::IsResourceExhausted(whole.status()));
    const std::string message(whole.status().message());
    Require(message.size() < 2000 && ToUtf8(message) == message);
    return;
  }
  Require(whole->columns.size() == cut->columns.size() && whole->warnings == cut->warnings);
  for (size_t index = 0; index < whole->columns.size(); ++index) {
    RequireSameColumn(whole->columns[index], cut->columns[index], whole->row_count);
  }
  Work work;
  if (const auto labels = ReadLabels(whole->columns.front(), {}, work); labels.ok()) {
    Require(labels->is_positive.size() == whole->row_count);
  }
}

}  // namespace
}  // namespace rankbound

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  rankbound::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}

#include <bit>
#include <cmath>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/status.h"
#include "tests/core/table/fixtures.h"

namespace rankbound {
namespace {

// A random table, written in a random style, with what the reader should make of it.
class RandomFile {
 public:
  RandomFile(uint64_t seed, size_t rows) : random_(seed) {
    const size_t width = 2 + random_.Below(5);
    for (size_t index = 0; index < width; ++index) {
      const bool is_text = index > 0 && random_.Below(2) == 0;
      table_.columns.push_back({.name = fmt::format("column {}", static_cast<char>('a' + index)),
                                .type = is_text ? ColumnType::kText : ColumnType::kNumber});
      if (!is_json_) bytes_ += (index > 0 ? delimiter_ : "") + table_.columns.back().name;
    }
    if (!is_json_) EndLine();
    for (size_t row = 0; row < rows; ++row) WriteRow(row);
    plain_ = bytes_;
    if (random_.Below(4) == 0) bytes_ = Utf16(bytes_, random_.Below(2) == 0);
    const uint64_t compression = random_.Below(4);
    if (compression < 2) bytes_ = compression == 0 ? Gzip(bytes_) : Zstd(bytes_);
  }

  void Check() {
    Work work;
    TableReader reader({}, {}, work);
    const size_t longest = 1 + (bytes_.size() >> random_.Below(12));
    for (std::string_view rest = bytes_; !rest.empty();) {
      const std::string_view chunk = rest.substr(0, random_.Below(longest + 1));
      ASSERT_THAT(reader.Feed(chunk), IsOk());
      rest.remove_prefix(chunk.size());
    }
    const absl::StatusOr<Table> table = reader.Finish();
    ASSERT_THAT(table.status(), IsOk()) << plain_.substr(0, 500);
    ASSERT_TRUE(Show(table) == Show(table_)) << Show(table).substr(0, 500) << plain_.substr(0, 500);
    for (size_t row = 0; row < table->row_count; ++row) {
      ASSERT_EQ(table->lines.Line(row), table_.lines.Line(row));
    }
  }

 private:
  std::string Pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_.Below(choices.size())];
  }

  void EndLine() {
    bytes_ += line_end_;
    ++line_;
  }

  void WriteRow(size_t row) {
    if (random_.Below(20) == 0) EndLine();
    table_.lines.Set(row, line_);
    for (Column& column : table_.columns) {
      const bool is_first = &column == table_.columns.data();
      if (is_json_) bytes_ += fmt::format("{}\"{}\":", is_first ? '{' : ',', column.name);
      if (!is_json_ && !is_first) bytes_ += delimiter_;
      const bool is_missing = row > 0 && !is_first && random_.Below(10) == 0;
      if (is_missing) bytes_ += is_json_ ? "null" : Pick({"", "NA", "null", "?", "\"\""});
      if (column.type == ColumnType::kNumber) {
        column.numbers.push_back(is_missing ? NAN : WriteNumber(row));
      } else {
        column.codes.push_back(is_missing ? Column::kMissing : column.values.size());
        if (!is_missing) column.values.push_back(WriteText());
      }
    }
    if (is_json_) bytes_ += '}';
    EndLine();
  }

  double WriteNumber(size_t row) {
    const double any = std::bit_cast<double>(random_.Next());
    const double choices[] = {random_.Normal(), std::round(1e5 * random_.Normal()) / 1000,
                              std::round(random_.Normal()), std::isfinite(any) ? any : 0};
    // The first row shows the decimal mark.
    const double value = choices[row == 0 ? 0 : random_.Below(4)];
    std::string text = fmt::format("{}", value);
    if (has_comma_ && !is_json_) std::replace(text.begin(), text.end(), '.', ',');
    WriteCell(text, random_.Below(10) == 0);
    return value;
  }

  std::string WriteText() {
    std::string text = "w";
    for (uint64_t left = random_.Below(4); left > 0; --left) {
      text += Pick({"a", "b c", ",", ";", "|", "\t", "\"", "\"\"", "\n", "\n1,2\n", "{", "\\"});
    }
    WriteCell(text += "z", is_json_);
    return text;
  }

  void WriteCell(const std::string& text, bool is_quoted) {
    is_quoted |= text.find_first_of(delimiter_ + "\"\n") != std::string::npos;
    if (is_quoted) bytes_ += '"';
    for (const char c : text) {
      if (is_json_ && (c < ' ' || c == '"' || c == '\\')) {
        bytes_ += fmt::format("\\u{:04x}", static_cast<int>(c));
        continue;
      }
      bytes_.append(c == '"' ? 2 : 1, c);
      line_ += c == '\n';
    }
    if (is_quoted) bytes_ += '"';
  }

  Random random_;
  const bool is_json_ = random_.Below(4) == 0;
  const bool has_comma_ = random_.Below(2) == 0;
  const std::string delimiter_ = Pick({",", ";", "\t", "|"});
  const std::string line_end_ = Pick({"\n", "\r\n", "\r"});
  Table table_;
  std::string bytes_;
  std::string plain_;  // Before encoding and compression.
  int64_t line_ = 1;
};

TEST(RoundTrip, SmallTablesInAnyStyleAndChunking) {
  for (uint64_t seed = 0; seed < 2000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomFile(seed, 1 + seed % 30).Check();
  }
}

TEST(RoundTrip, LargeTablesOnAnyNumberOfThreads) {
  for (uint64_t seed = 0; seed < 8 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    SetThreadCount(1 + seed % 2);
    RandomFile(seed, 30'000).Check();
  }
  SetThreadCount(0);
}

TEST(RoundTrip, TheFirstFaultOfALargeFileIsTheOneNamed) {
  std::string text = "label,score\r\n";
  for (int line = 2; line < 400'000; ++line) {
    text += line >= 300'000 && line % 5000 == 0 ? "1,oops\r\n" : "1,0.125\r\n";
  }
  EXPECT_THAT(Read(text, Scored()), IsRefused("line 300000:"));
}

}  // namespace
}  // namespace rankbound

#include "tests/core/table/fixtures.h"

namespace rankbound {
namespace {

auto IsPastLimit(const std::string& flag) {
  return FailsWith(absl::StatusCode::kResourceExhausted, flag);
}

std::string Repeated(std::string_view text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(TableLimits, EachAdmitsItsValueAndNamesItsFlagBeyond) {
  struct Case {
    int64_t TableLimits::* limit;
    int64_t needed;
    std::string flag;
    std::string text;
  };
  for (const auto& [limit, needed, flag, text] : std::vector<Case>{
           {&TableLimits::max_table_bytes, 202, "`limits.max_table_bytes`",
            Gzip("x\n" + Repeated("1\n", 100))},
           {&TableLimits::max_rows, 2, "`limits.max_rows`", "x\n1\n2\n"},
           {&TableLimits::max_rows, 2, "`limits.max_rows`", "{\"x\":1}{\"x\":1}"},
           {&TableLimits::max_rows, 2, "`limits.max_rows`", "1 1:1\n0 1:1\n"},
           {&TableLimits::max_columns, 3, "`limits.max_columns`", "x,y,z\n1,2,3\n"},
           {&TableLimits::max_columns, 3, "`limits.max_columns`", "x\ty\tz\n1\t2\t3\n"},
           {&TableLimits::max_columns, 3, "`limits.max_columns`", "{\"x\":1,\"y\":[1,2]}"},
           {&TableLimits::max_columns, 3, "`limits.max_columns`", "1 1:1 4000000000:1\n"},
           {&TableLimits::max_cell_bytes, 5, "`limits.max_cell_bytes`", "x\n\"ab\"\"de\"\n"},
           {&TableLimits::max_cell_bytes, 5, "`limits.max_cell_bytes`", "x;y;z;w\n1;2;3;abcde\n"},
           {&TableLimits::max_cell_bytes, 5, "`limits.max_cell_bytes`", "{\"x\":\"abcde\"}"},
           {&TableLimits::max_categories, 2, "`limits.max_categories`", "x\na\nb\na\n"},
           {&TableLimits::max_json_depth, 3, "`limits.max_json_depth`", "{\"x\":1,\"y\":[[2]]}"},
       }) {
    TableLimits limits;
    limits.*limit = needed;
    EXPECT_THAT(Read(text, {}, limits), IsOk()) << text;
    limits.*limit = needed - 1;
    EXPECT_THAT(Read(text, {}, limits), IsPastLimit(flag)) << text;
  }
}

TEST(TableLimits, IdsAreNotCategories) {
  const TableOptions as_text{
      .select = [](const Header&) { return std::vector<ColumnRequest>{{0, ReadAs::kText}}; }};
  EXPECT_THAT(Read("id\na\nb\nc\n", as_text, {.max_categories = 1}), IsOk());
}

TEST(TableLimits, AnEndlessRowIsStoppedEarly) {
  for (const auto& [start, filler, flag] : std::vector<std::array<std::string, 3>>{
           {"\"", "a\n", "`limits.max_cell_bytes`"},
           {"", "aa", "`limits.max_cell_bytes`"},
           {"", "1,", "`limits.max_columns`"},
           {"", "  ", "`limits.max_cell_bytes`"},
       }) {
    Work work;
    TableReader reader({}, {}, work);
    absl::Status status = reader.Feed("x,y\n" + Repeated("1,2\n", 200) + start);
    const std::string mebibyte = Repeated(filler, 1 << 19);
    for (int fed = 0; fed < 8 && status.ok(); ++fed) status = reader.Feed(mebibyte);
    EXPECT_THAT(status, IsPastLimit(flag)) << start << filler;
    EXPECT_EQ(reader.Finish().status(), status);
  }
}

TEST(TableLimits, ColumnsAreChargedUntilTheWorkEnds) {
  MemoryBudget budget(64 << 20);
  {
    Work work([] { return absl::OkStatus(); }, budget);
    ASSERT_THAT(ReadTable("x\n" + Repeated("1\n", 1000), {}, {}, work), IsOk());
    EXPECT_NEAR(budget.used(), 8000, 100);
    EXPECT_THAT(ReadTable(Zstd("x\n" + Repeated("1\n", 9'000'000)), {}, {}, work),
                IsPastLimit("`limits.memory_budget`"));
  }
  EXPECT_EQ(budget.used(), 0);
}

TEST(TableLimits, RowsThatAreTakenFitAnyBudget) {
  MemoryBudget budget(40 << 20);
  Work work([] { return absl::OkStatus(); }, budget);
  TableReader reader({}, {}, work);
  ASSERT_THAT(reader.Feed("x\n"), IsOk());
  const std::string chunk = Repeated("1\n", 300'000);
  size_t rows = 0;
  for (int fed = 0; fed < 20; ++fed) {
    ASSERT_THAT(reader.Feed(chunk), IsOk());
    const Table batch = reader.TakeRows();
    if (batch.row_count == 0) continue;
    EXPECT_EQ(batch.lines.Line(0), rows + 2);
    rows += batch.columns[0].numbers.size();
  }
  EXPECT_EQ(rows + reader.Finish()->row_count, 6'000'000);
}

TEST(TableLimits, ATarFileGivesRowsBeforeItsEndAndMayBeLeftUnfinished) {
  MemoryBudget budget(40 << 20);
  {
    Work work([] { return absl::OkStatus(); }, budget);
    TableReader reader({}, {}, work);
    const std::string tar = Tar({{"a", "x\n" + Repeated("1\n", 2'000'000)}});
    ASSERT_THAT(reader.Feed(tar.substr(0, 3 << 20)), IsOk());
    EXPECT_GT(reader.TakeRows().row_count, 500'000);
  }
  EXPECT_EQ(budget.used(), 0);
}

TEST(TableLimits, HoldInsideArchives) {
  const std::string text = "x\n" + Repeated("1\n", 2'000'000);
  for (const std::string& file : {Zip({{"a", text}}), Tar({{"a", Gzip(text)}})}) {
    EXPECT_THAT(Read(file, {}, {.max_table_bytes = 1 << 20}), IsPastLimit("max_table_bytes"));
    MemoryBudget budget(1 << 30);
    int checks = 0;
    Work work([&] { return ++checks > 8 ? absl::CancelledError("stop") : absl::OkStatus(); },
              budget);
    EXPECT_THAT(ReadTable(file, {}, {}, work), FailsWith(absl::StatusCode::kCancelled, "stop"));
  }
}

TEST(TableLimits, CancellationStopsTheReader) {
  MemoryBudget budget(1 << 30);
  int checks = 0;
  Work work([&] { return ++checks > 5 ? absl::CancelledError("stop") : absl::OkStatus(); }, budget);
  EXPECT_THAT(ReadTable(Zstd("x\n" + Repeated("1\n", 2'000'000)), {}, {}, work),
              FailsWith(absl::StatusCode::kCancelled, "stop"));
}

}  // namespace
}  // namespace rankbound

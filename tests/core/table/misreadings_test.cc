// Spellings, times, and what other tools export.

#include <fmt/format.h>

#include "core/table/spellings.h"
#include "core/table/times.h"
#include "tests/core/table/fixtures.h"

namespace rankbound {
namespace {

TEST(Spellings, OneValueHasOneCanonicalSpelling) {
  for (const char* text :
       {"100000", "100000.0", "1e+05", "1.0E5", "'100000'", "b'100000'", " 100000.00"}) {
    EXPECT_EQ(CanonicalValue(text), "100000") << text;
  }
  EXPECT_EQ(CanonicalValue("True"), "1");
  EXPECT_EQ(CanonicalValue("-0.0"), "0");
  EXPECT_EQ(CanonicalValue("1152921504606846977.0"), "1152921504606846977");
  EXPECT_EQ(CanonicalValue("e\u0301"), "\u00E9");
  for (const char* code :
       {"007", "007.0", "250.10", "12e45", "0e12", "1.5e+0", "it's", "1.", "1e+", "1.e", "''"}) {
    EXPECT_EQ(CanonicalValue(code), code);
  }
}

TEST(Spellings, AModelsOwnSpellingsAreKept) {
  std::vector<std::string> values = {"1", "1.0", "True", "2", "3.0"};
  std::vector<uint32_t> codes = {0, 1, 2, 3, 4, Column::kMissing};
  RespellValues(std::vector<std::string>{"1", "1.0", "2.0"}, values, codes);
  EXPECT_THAT(values, testing::ElementsAre("1", "1.0", "2.0", "3"));
  EXPECT_THAT(codes, testing::ElementsAre(0, 1, 0, 2, 3, Column::kMissing));
}

TEST(Spellings, ARoundedIdDrawsAWarning) {
  EXPECT_TRUE(RoundedIdWarning("id", std::vector<std::string>{"1.23457E+15"}));
  EXPECT_FALSE(RoundedIdWarning("id", std::vector<std::string>{"1e+15", "1.23456789E8"}));
}

TEST(Times, EveryUnambiguousSpellingIsRead) {
  for (const char* text : {"2025-03-01T18:15:00Z",
                           "2025-03-01 18:15",
                           "2025-03-01 10:15:00.000 -0800",
                           "2025-03-01T23:45+05:30",
                           "2025-03-01 18:15:00+00",
                           "2025-03-01 18:15:00 +0000 UTC",
                           "2025-03-01T19:15:00+01:00[Europe/Paris]",
                           "2025-03-01 18:15:00,000",
                           "2025/3/1 6:15 PM",
                           "01.03.2025 18:15",
                           "01-Mar-2025 18:15:00",
                           "01MAR2025:18:15:00",
                           "01/Mar/2025:10:15:00 -0800",
                           "March 1, 2025, 6:15:00 PM",
                           "Sat, 01 Mar 2025 18:15:00 GMT",
                           "Sat Mar  1 18:15:00 UTC 2025",
                           "20250301T181500Z",
                           "20250301181500",
                           "202503011815",
                           "2025\u5E743\u67081\u65E5 18:15",
                           "1740852900",
                           "1740852900000",
                           "1.7408529e+18"}) {
    EXPECT_EQ(SecondsOfTime(text, "").value_or(0), 1'740'852'900) << text;
  }
}

TEST(Times, AFormatSettlesTheRest) {
  constexpr double kFirstOfMarch = 1'740'787'200;
  EXPECT_THAT(SecondsOfTime("01/03/2025", ""), IsRefused("`time_format=day-first`"));
  for (const auto& [text, format] : {std::pair{"01/03/2025", "day-first"},
                                     {"3/1/25", "month-first"},
                                     {"45717", "spreadsheet"},
                                     {"250301", "%y%m%d"},
                                     {"20250301.0", ""}}) {
    EXPECT_EQ(SecondsOfTime(text, format).value_or(0), kFirstOfMarch) << text;
  }
  EXPECT_EQ(TimeFormatOf(std::vector<std::string>{"01/03/2025", "13/03/2025"}, ""), "day-first");
  EXPECT_EQ(TimeFormatOf(std::vector<std::string>{"01/03/2025", "02/03/2025"}, ""), "");
  EXPECT_EQ(TimeFormatOf(std::vector<std::string>{"25/03/01"}, ""), "");
  for (const char* text : {"2025-02-30", "2025-03-01 10:15 PST", "infinite-future", "18:15"}) {
    EXPECT_THAT(SecondsOfTime(text, ""), IsRefused("is not a date")) << text;
  }
}

TEST(Times, AnEventIn1970IsRefusedButABirthIsNot) {
  for (const char* text : {"45717", "17", "2025", "1970-01-01 00:00:01.740852900"}) {
    EXPECT_THAT(SecondsOfTime(text, ""), IsRefused("1970 or before")) << text;
  }
  EXPECT_EQ(SecondsOfTime("17", "seconds").value_or(0), 17);
  EXPECT_EQ(DaysOfDate("1969-12-31", "").value_or(0), -1);
  EXPECT_EQ(*MonthOfDate("2025-03-31T23:00:00-08:00", ""), absl::CivilMonth(2025, 3));
}

TEST(MissingLabels, NoWordForAMissingCellIsAClass) {
  const TableOptions options{
      .select = [](const Header&) { return std::vector<ColumnRequest>{{0, ReadAs::kLabel}}; },
      .label_map = {{"NIL", "0"}}};
  EXPECT_EQ(
      Show(Read("label,x\n1,1\n.,1\nNone,1\n#DIV/0!,1\n'?',1\n.b,1\nUnknown,1\nnil,1\n", options)),
      "label=['1' - - - - - - '0']");
}

TEST(Exports, ABackslashEscapesAQuoteOnlyWhereTheLineNeedsIt) {
  for (const auto& [cell, text] :
       {std::pair{R"("said \"no\", then left")", R"(said "no", then left)"},
        {R"("12\", wide")", R"(12", wide)"},
        {R"("5\"")", R"(5")"},
        {R"("\"a\" \\")", R"("a" \)"},
        {R"("C:\dir\")", R"(C:\dir\)"},
        {R"("a\"",b")", R"(a\",b)"}}) {
    const auto table = Read(fmt::format("note,x,y\n{0},1,\"z\"\n{0},2,z\n", cell));
    ASSERT_THAT(table, IsOk()) << cell;
    EXPECT_THAT(table->columns[0].values, testing::ElementsAre(text));
  }
}

TEST(Exports, ARepeatedHeaderIsSkippedWithItsByteOrderMark) {
  EXPECT_EQ(Show(Read("\uFEFF\"a\",\"b\"\n1,2\n\uFEFF\"a\",\"b\"\n3,4\n")), "a=[1 3] b=[2 4]");
}

TEST(Exports, GzipMayBePaddedAndZstdMayHaveALongWindow) {
  const std::string text = "a,b\n1,2\n";
  EXPECT_EQ(Show(Read(Gzip(text) + std::string(1000, '\0'))), "a=[1] b=[2]");
  // A frame with a window of 2 GiB and one block that is stored as it is.
  const std::string frame("\x28\xB5\x2F\xFD\x00\xA8\x41\x00\x00", 9);
  EXPECT_EQ(Show(Read(frame + text)), "a=[1] b=[2]");
}

std::string NpyOf(const std::string& header, std::string_view data) {
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header +
         std::string(data);
}

TEST(Exports, NpyMayBeInFortranOrderAndHaveUnusedFieldsOfAnyType) {
  EXPECT_EQ(Show(Read(NpyOf("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3), }",
                            "\1\2\3\4\5\6"))),
            "1=[1 2] 2=[3 4] 3=[5 6]");
  const std::string records = NpyOf(
      "{'descr': [('e', '<f2', (2,)), ('label', '|u1'), ('score', '|u1')], 'fortran_order': False, "
      "'shape': (1,), }",
      "abcd\1\7");
  EXPECT_EQ(Show(Read(records, Scored())), "label=['1'] score=[7]");
  EXPECT_THAT(Read(records), IsRefused("in column \"e\""));
}

}  // namespace
}  // namespace rankbound

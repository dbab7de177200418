#include <cmath>

#include "core/base/random.h"
#include "core/base/status.h"
#include "core/table/labels.h"
#include "core/table/number.h"
#include "core/table/text.h"
#include "tests/core/table/fixtures.h"

namespace rankbound {
namespace {

TEST(ParseNumber, ReadsWhatPeopleWrite) {
  for (const auto& [text, value] : std::vector<std::pair<std::string, double>>{
           {"1.0", 1},          {"+1", 1},           {" 1e-5 ", 1e-5},
           {"1E+3", 1000},      {".5", 0.5},         {"5.", 5},
           {"85%", 0.85},       {"0.7%", 0.007},     {"TRUE", 1},
           {"false", 0},        {"1,234.5", 1234.5}, {"1 234 567", 1234567},
           {"\u22123", -3},     {"(3.5)", -3.5},     {"-$5", -5},
           {"2.5-", -2.5},      {"5 \u20AC", 5},     {"\uFF11\uFF12", 12},
           {"-Inf", -INFINITY}, {"1e999", INFINITY}, {"1e-999", 0}}) {
    EXPECT_EQ(ParseNumber(text), value) << text;
  }
  EXPECT_EQ(ParseNumber("1.234,5", DecimalMark::kComma), 1234.5);
  for (const char* text : {"", "-", ".", "nan", "1,5", "0,123", "1,2345", "1.2.3", "1e", "0x10",
                           "--1", "-1-", "(-1)", "12 kg", "2024-01-05", "1e99999999999"}) {
    EXPECT_EQ(ParseNumber(text), std::nullopt) << text;
  }
}

TEST(ParseNumber, BothPathsRoundAsTheCLibraryDoes) {
  Random random(1);
  for (int trial = 0; trial < 100'000; ++trial) {
    std::string text = random.Below(2) ? "-" : "";
    const size_t digits = 1 + random.Below(23);
    const size_t point = random.Below(digits + 2);
    for (size_t at = 0; at < digits; ++at) {
      if (at == point) text += '.';
      text += static_cast<char>('0' + random.Below(10));
    }
    if (random.Below(4) == 0) text += fmt::format("e{}", static_cast<int>(random.Below(80)) - 40);
    const double expected = std::strtod(text.c_str(), nullptr);
    for (const DecimalMark mark : {DecimalMark::kPoint, DecimalMark::kComma}) {
      std::replace(text.begin(), text.end(), '.', static_cast<char>(mark));
      double plain = 0;
      ASSERT_TRUE(ParsePlainNumber(text, mark, plain)) << text;
      ASSERT_EQ(plain, expected) << text;
      ASSERT_EQ(ParseNumber(text, mark), expected) << text;
    }
  }
}

TEST(ParseNumber, TheQuickPathRoundsTiesToEvenAndTakesOnlyNumbers) {
  Random random(2);
  double value = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    // Halfway between two doubles, or one off.
    const uint64_t tie = (random.Next() >> 10 | uint64_t{1} << 53 | 1) << random.Below(11);
    const uint64_t whole = tie + random.Below(3) - 1;
    std::string text = std::to_string(whole);
    ASSERT_TRUE(ParsePlainNumber(text, DecimalMark::kPoint, value));
    ASSERT_EQ(value, static_cast<double>(whole)) << text;
    text.resize(1 + random.Below(text.size()));
    text[random.Below(text.size())] = "/:, x\xB5\xFF"[random.Below(7)];
    ASSERT_FALSE(ParsePlainNumber(text, DecimalMark::kPoint, value)) << text;
  }
  for (const char* text : {"-", ".", "-.", "1.2.3", "1.23456789.1", "inf", "nan"}) {
    EXPECT_FALSE(ParsePlainNumber(text, DecimalMark::kPoint, value)) << text;
  }
}

TEST(Header, FindsNamesWhateverTheirCaseAndSpaces) {
  const Header header({"Y True", "class", "x", "X", "GR\u00D6SSE"});
  EXPECT_EQ(*header.Find("y_true"), 0);
  EXPECT_EQ(*header.Find("X"), 3);
  EXPECT_EQ(*header.Find("gr\u00F6\u00DFe"), 4);
  EXPECT_EQ(*header.Find(Role::kLabel), 0);
  EXPECT_EQ(*header.Find(Role::kLabel, "Class"), 1);
  EXPECT_EQ(header.Guess(Role::kId), std::nullopt);
  EXPECT_THAT(header.Find("x "), IsRefused("2 columns are named"));
  EXPECT_THAT(header.Find("z"), IsRefused("the columns are \"Y True\", \"class\""));
  EXPECT_LT(Header(std::vector<std::string>(5000, "a")).Find("z").status().message().size(), 1000);
}

absl::StatusOr<Labels> LabelsOf(const std::string& cells, const LabelOptions& options = {}) {
  Work work;
  return ReadLabels(
      Read("y\n" + cells, {.has_header = true, .category_columns = {"y"}})->columns[0], options,
      work);
}

TEST(Labels, UsualPairsNeedNoFlag) {
  for (const char* cells :
       {"1\n0\n1.0", "+1\n-1\n1", "TRUE\nfalse\n True", "Yes\nNO\nyes", "t\nf\nT"}) {
    const auto labels = LabelsOf(cells);
    ASSERT_THAT(labels, IsOk()) << cells;
    EXPECT_THAT(labels->is_positive, testing::ElementsAre(1, 0, 1)) << cells;
    EXPECT_EQ(labels->positive_count, 2);
    EXPECT_EQ(labels->negative_count, 1);
    EXPECT_EQ(labels->note, "");
  }
}

TEST(Labels, OthersAreListedOrSetAgainstThePositive) {
  EXPECT_THAT(LabelsOf("1\n2"),
              IsRefused("holds \"1\", \"2\"; name the positive value with `positive`"));
  EXPECT_THAT(LabelsOf("-1\n0\n1"), IsRefused("`positive`"));
  EXPECT_THAT(LabelsOf("good\nbad", {"bda"}), IsRefused("no row has the label \"bda\""));
  EXPECT_EQ(LabelsOf("good", {"bad", /*positive_may_be_absent=*/true})->negative_count, 1);
  const auto labels = LabelsOf("a\nBad\nc\nbad", {"BAD"});
  EXPECT_THAT(labels->is_positive, testing::ElementsAre(0, 1, 0, 1));
  EXPECT_EQ(labels->positive, "Bad");
  EXPECT_THAT(labels->note, testing::HasSubstr("the other 2 values"));
}

TEST(Labels, MayBeNumbers) {
  Work work;
  EXPECT_THAT(ReadLabels({.numbers = {2, 4, 4}}, {"4.0"}, work)->is_positive,
              testing::ElementsAre(0, 1, 1));
  EXPECT_THAT(ReadLabels({.numbers = {1, NAN}}, {}, work), IsRefused("row 2 has no label"));
}

TEST(AppendCsvCell, TextStaysTextInASpreadsheet) {
  for (const auto& [text, cell] :
       std::vector<std::pair<std::string, std::string>>{{"a b", "a b"},
                                                        {"-1.5", "-1.5"},
                                                        {"=1+1", "'=1+1"},
                                                        {" @x", "' @x"},
                                                        {"-2+3", "'-2+3"},
                                                        {"a,\"b", "\"a,\"\"b\""},
                                                        {"=a;b", "\"'=a;b\""}}) {
    std::string out;
    AppendCsvCell(text, out);
    EXPECT_EQ(out, cell);
  }
}

}  // namespace
}  // namespace rankbound

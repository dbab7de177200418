#include "tests/core/table/fixtures.h"

namespace rankbound {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr char kThreeRows[] = "label=['1' '0' '1'] score=[0.9 0.25 0.5]";

TEST(Csv, OrdinaryWaysToSaveAFileGiveTheSameTableWithoutWarning) {
  for (const char* text : {
           "label,score\n1,0.9\n0,0.25\n1,0.5",
           "label,score\r\n1,0.9\r0,0.25\n1,0.5\r\n\x1A",
           "\uFEFFlabel;score\n1;0,9\n0;0,25\n1;0,5\n",
           "label\tscore\n1\t0.9\n0\t0.25\n1\t0.5\n",
           "label|score\n1|90%\n0|25 %\n1|+5e-1\n",
           "label  score\n 1  0.9\n 0  0.25\n 1  0.5 \n",
           "\"label\",\"score\"\n\"1\",\"0,9\"\n\"0\",\"0,25\"\n\"1\",\"0,5\"\n",
           "label , score \n 1, 0.9\n0 , \"0.25\" \n1,\u00A0.5\n",
           "\n\nlabel,score\n\n1,0.9\n  \n0,0.25\n,\n1,0.5\n,\n\n",
           ",label,score\n0,1,0.9\n1,0,0.25\n2,1,0.5\n",
           "label,score,\n1,0.9,\n0,0.25,\n1,0.5,\n",
           "label,score\n1,0.9,\n0,0.25,\n1,0.5,\n",
           "label,score,\n1,0.9\n0,0.25\n1,0.5\n",
           "sep=;\nlabel;score\n1;0.9\n0;0.25\n1;0.5\n",
           "# made by a, b\n# label,score\n1,0.9\n0,0.25\n1,0.5\n",
           "# label score\n1 0.9\n0 0.25\n1 0.5\n",
           "```csv\nlabel,score\n1,0.9\n0,0.25\n1,0.5\n```\n",
           "| label | score |\n|---|---|\n| 1 | 0.9 |\n| 0 | 0.25 |\n| 1 | 0.5 |\n",
           " label | score\n-------+------\n 1 | 0.9\n 0 | 0.25\n 1 | 0.5\n(3 rows)\n",
           "score,note,label\n0.9,\"a,\n\"\"b\"\"\",1\n0.25,5\" disk,0\n0.5,\"x\" y,1\n",
       }) {
    const auto table = Read(text, Scored());
    ASSERT_EQ(Show(table), kThreeRows) << text;
    EXPECT_THAT(table->warnings, IsEmpty()) << text;
  }
}

TEST(Csv, WhatIsSkippedOrGuessedIsAnnounced) {
  for (const auto& [text, warning] : std::vector<std::pair<std::string, std::string>>{
           {"Scores, March\n\nlabel,score\n1,0.9\n0,0.25\n1,0.5\n", "starts on line 3"},
           {"Scores;\nlabel;score\n1;0,9\n0;0,25\n1;0,5\n", "starts on line 2"},
           {"By,Ana\nRows,3\n\nlabel,score\n1,0.9\n0,0.25\n1,0.5\n", "starts on line 4"},
           {"a\nb\nc\nd\ne\nlabel,score\n1,0.9\n0,0.25\n1,0.5\n", "starts on line 6"},
           {"\"label\",\"score\"\n\"7\",1,0.9\n\"3\",0,0.25\n\"5\",1,0.5\n", "row name"},
           {"1,0.9\n0,0.25\n1,0.5\n", "column 1 is taken as the label"},
           {"0,9;1\n0,25;0\n0,5;1\n", "column 2 is taken as the label"},
           {"id,label,score\na,1,0.9\nb,0,0.25\nc,1,0.5\nTotal,2,1.65\n", "row of totals"},
       }) {
    const auto table = Read(text, Scored());
    ASSERT_EQ(Show(table), kThreeRows) << text;
    EXPECT_THAT(table->warnings, ElementsAre(HasSubstr(warning))) << text;
  }
}

TEST(Csv, RefusalsNameTheLineTheCauseAndTheFlag) {
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "empty"},
           {"label,score\n", "no rows"},
           {"label,score\n1,0.9\n0,NaN\n",
            "line 3: column \"score\" has no value (it holds \"NaN\")"},
           {"label,score\n1,0.9\n\n,0.1\n", "line 4: column \"label\" has no value; fill it in"},
           {"label,score\n1,high\n0,0.1\n1,0.2\n", "line 2: \"high\" in column \"score\""},
           {"label,score\n-,%\n1,0.9\n0,0.1\n", "line 2: \"%\""},
           {"label,score\n1,0,9\n0,0,25\n", "line 2: the row that starts with \"1\" has 3 cells"},
           {"id,label,score\na,1,0,9\nb,0,1,5\n", "has 4 cells"},
           {"score,label\n12,5,1\n13,7,0\n15,1,0\n", "has 3 cells"},
           {"label,score\n1,0.9\n0,0.2\n1", "line 4: the row that starts with \"1\" has 1 cell,"},
           {"label,score\n1,0.9\n0,\"0.2\n1,0.3\n", "line 3: a quote is opened and never closed"},
           {"label,score,n\n1,0.9,\"a\n0,0.1,b\n1,0.3,\"c\"\n",
            "line 2: a quote is opened and not"},
           {"label,score\n1,\"1,234\"\n0,7\n",
            "may mean 1234 or 1.234; say which with `decimal=point`"},
           {"label;score\n1;1.234\n0;7\n", "may mean 1.234 or 1234"},
           {"label;score\n1;0,5\n0;0,2\n1;0.7\n", "line 4: \"0.7\" in column \"score\" is not a"},
           {"0,1\n1,0.9\n0,0.1\n", "`header=false`"},
           {"1,0.9,5\n0,0.1,6\n", "no header, so its columns are named 1 to 3"},
           {"a,b\n1,2\n", "`label`: the columns are \"a\", \"b\""},
           {"label,prob,logit\n1,2,3\n", "could be the score; choose one with `score`"},
           {"label,score,score\n1,2,3\n", "2 columns are named \"score\""},
       }) {
    EXPECT_THAT(Read(text, Scored()), IsRefused(words)) << text;
  }
}

TEST(Csv, FlagsSettleWhatIsAmbiguous) {
  EXPECT_EQ(Show(Read("x;y\n1.234;7\n", {.decimal = DecimalMark::kComma})), "x=[1234] y=[7]");
  EXPECT_EQ(Show(Read("x;y\n1.234;7\n", {.decimal = DecimalMark::kPoint})), "x=[1.234] y=[7]");
  EXPECT_EQ(Show(Read("x;y\n1.234;0,5\n")), "x=[1234] y=[0.5]");
  EXPECT_EQ(Show(Read("2023,2024\n5,6\n", {.has_header = true})), "2023=[5] 2024=[6]");
  EXPECT_EQ(Show(Read("a,b\nc,d\n", {.has_header = false})), "1=['a' 'c'] 2=['b' 'd']");
  EXPECT_EQ(Show(Read("x:y\n1:2\n", {.delimiter = ':'})), "x=[1] y=[2]");
  EXPECT_EQ(Show(Read("x\n-999.0\n5\nnone given\n", {.missing_values = {"-999", "None Given"}})),
            "x=[- 5 -]");
  EXPECT_EQ(Show(Read("zip\n01234\n9\n", {.category_columns = {"ZIP"}})), "zip=['01234' '9']");
  const auto skipped = Read("1,2\r\n\"3\r\nx,y\r\n5,6\r\n", {.skip_lines = 2});
  ASSERT_EQ(Show(skipped), "x=[5] y=[6]");
  EXPECT_EQ(skipped->lines.Line(0), 4);
}

TEST(Csv, DroppedRowsAreCountedAndLeaveNoTrace) {
  const auto table =
      Read("label,score\n1,0.9\nodd,NA\n?,0.3\n1\n\n0,-inf\n", Scored({.drop_missing = true}));
  ASSERT_EQ(Show(table), "label=['1' '0'] score=[0.9 -inf]");
  EXPECT_EQ(table->dropped_rows, 3);
  EXPECT_THAT(table->columns[0].values, ElementsAre("1", "0"));
  EXPECT_EQ(table->lines.Line(1), 7);
  EXPECT_THAT(Read("label,score\n1,\n", Scored({.drop_missing = true})),
              IsRefused("dropped all 1"));
}

TEST(Csv, AStrayWordNeverTurnsNumbersIntoCategoriesUnannounced) {
  const auto stray = Read("x,y\n1,a\n2,b\nabout 3,c\n4,d\n");
  EXPECT_THAT(stray, IsRefused("line 4: \"about 3\" in column \"x\""));
  EXPECT_THAT(stray, IsRefused("`category_columns`"));
  EXPECT_THAT(Read("x,y\n1,5\nlow,6\nhigh,7\n")->warnings, ElementsAre(HasSubstr("mixes numbers")));
  EXPECT_THAT(Read("x,y\n1 kg,5\n2 kg,6\n")->warnings, ElementsAre(HasSubstr("carry a unit")));
  EXPECT_THAT(Read("x,y\nRome,5\nrome,6\n")->warnings, ElementsAre(HasSubstr("holds both")));
}

TEST(Csv, AColumnThatStartsEmptyIsJudgedByItsLaterCells) {
  std::string text = "x,number,word,nothing\n";
  for (int row = 0; row < 11'000; ++row) text += "1,,NA,\n";
  const auto table = Read(text + "1,2.5,a,\n");
  ASSERT_THAT(table, IsOk());
  EXPECT_EQ(table->columns[1].numbers.back(), 2.5);
  EXPECT_THAT(table->columns[2].values, ElementsAre("a"));
  EXPECT_EQ(table->columns[3].type, ColumnType::kNumber);
  EXPECT_THAT(Read(text + "1,2.5,,\n1,3,,\n1,x,,\n"), IsRefused("line 11004: \"x\""));
}

TEST(Csv, ExactTextKeepsItsSpelling) {
  const TableOptions options{.select = [](const Header&) {
    return std::vector<ColumnRequest>{{0, ReadAs::kText}, {0, ReadAs::kCategory}};
  }};
  EXPECT_EQ(Show(Read("id,x\n007,1\nNA,2\n\" a\",3\n,4\n", options)),
            "id=['007' 'NA' ' a' -] id=['007' - 'a' -]");
}

TEST(Csv, NumbersMayBeNames) {
  EXPECT_EQ(Show(Read("Class,2023\nbad,5\ngood,6\n")), "Class=['bad' 'good'] 2023=[5 6]");
  EXPECT_EQ(Show(Read(",0,1\n0,5,6\n1,7,8\n")), "0=[5 7] 1=[6 8]");
}

TEST(Csv, ARepeatedTotalIsACategory) {
  EXPECT_EQ(Show(Read("kind,x\ntotal,1\npart,2\ntotal,3\n")),
            "kind=['total' 'part' 'total'] x=[1 2 3]");
}

TEST(Csv, ReadsTheRealData) {
  const auto table = Read(ReadTestData("uci/breast_cancer.csv"));
  ASSERT_THAT(table, IsOk());
  EXPECT_EQ(table->row_count, 699);
  EXPECT_THAT(table->warnings, IsEmpty());
  const std::vector<double>& nuclei = table->columns[*table->header().Find("bare.nuclei")].numbers;
  EXPECT_EQ(std::count_if(nuclei.begin(), nuclei.end(), [](double x) { return x != x; }), 16);
  EXPECT_THAT(table->columns.back().values, ElementsAre("benign", "malignant"));
}

}  // namespace
}  // namespace rankbound

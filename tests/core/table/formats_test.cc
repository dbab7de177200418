#include "tests/core/table/fixtures.h"

namespace rankbound {
namespace {

constexpr char kTwoRowsCsv[] = "label,score\n1,0.9\n0,0.25\n";
constexpr char kTwoRows[] = "label=[1 0] score=[0.9 0.25]";

TEST(Encodings, Utf16IsRecognisedWithOrWithoutItsMark) {
  EXPECT_EQ(Show(Read("\xFF\xFE" + Utf16(kTwoRowsCsv, false))), kTwoRows);
  EXPECT_EQ(Show(Read("\xFE\xFF" + Utf16(kTwoRowsCsv, true))), kTwoRows);
  EXPECT_EQ(Show(Read(Utf16(kTwoRowsCsv, false))), kTwoRows);
  EXPECT_EQ(Show(Read(Gzip(Utf16(kTwoRowsCsv, true)))), kTwoRows);
  EXPECT_THAT(Read(Utf16(kTwoRowsCsv, false) + "x"), IsRefused("not valid UTF-16LE at byte 51"));
}

TEST(Encodings, Utf16WithoutItsMarkMayHaveAHeaderInAnyScript) {
  std::string text;
  for (int letter = 0; letter < 20; ++letter) text += "\x65\x70";
  for (int row = 0; row < 50; ++row) text += Utf16("\n25", true);
  const absl::StatusOr<Table> table = Read(text);
  ASSERT_THAT(table, IsOk());
  EXPECT_TRUE(table->columns[0].name.starts_with("\u6570\u6570"));
  EXPECT_EQ(table->columns[0].numbers, std::vector<double>(50, 25));
}

TEST(Encodings, OneWordIsOneCategoryHoweverItIsStored) {
  EXPECT_EQ(Show(Read("caf\xE9,price\nZ\xFCrich,\x80 5\nZ\u00FCrich,6\nZu\u0308rich,7\n")),
            "caf\u00E9=['Z\u00FCrich' 'Z\u00FCrich' 'Z\u00FCrich'] price=[5 6 7]");
  EXPECT_THAT(Read("a\n\xE9x\n", {.encoding = TextEncoding::kUtf8}), IsRefused("`encoding`"));
}

TEST(Encodings, Windows1252IsTheSameWhetherNamedOrNot) {
  std::string text = "word\n";
  for (int byte = 0x80; byte <= 0xFF; ++byte) text += {'a', static_cast<char>(byte), 'z', '\n'};
  const absl::StatusOr<Table> named = Read(text, {.encoding = TextEncoding::kWindows1252});
  ASSERT_THAT(named, IsOk());
  EXPECT_EQ(named->columns[0].text(0), "a\u20ACz");
  EXPECT_EQ(Show(Read(text)), Show(named));
}

TEST(Encodings, ACharacterMayBeCutBetweenTwoPieces) {
  const std::string start = Utf16("x\n" + std::string(200, 'a'), true);
  Work work;
  TableReader reader({}, {}, work);
  for (const char byte : start + std::string("\xD8\x3D\xDE\x00", 4))
    ASSERT_THAT(reader.Feed({&byte, 1}), IsOk());
  EXPECT_EQ(Show(reader.Finish()), "x=['" + std::string(200, 'a') + "\U0001F600']");
}

TEST(Compression, MembersMayBeConcatenated) {
  EXPECT_EQ(Show(Read(Gzip("label,score\n1,0.") + Gzip("9\n0,0.25\n"))), kTwoRows);
  EXPECT_EQ(Show(Read(Zstd("label,score\n1,0.") + Zstd("9\n0,0.25\n"))), kTwoRows);
  EXPECT_EQ(Show(Read(Zip({{"a/b.csv", kTwoRowsCsv}, {"__MACOSX/._b.csv", "x"}}))), kTwoRows);
}

TEST(Compression, DamageIsRefused) {
  for (const std::string& file :
       {Gzip(kTwoRowsCsv), Zstd(kTwoRowsCsv), Zip({{"a", kTwoRowsCsv}})}) {
    EXPECT_THAT(Read(file.substr(0, file.size() - 3)), IsRefused("cut short"));
  }
  EXPECT_THAT(Read(Gzip(kTwoRowsCsv) + "more"), IsRefused("damaged"));
  EXPECT_THAT(Read(Gzip(Gzip(kTwoRowsCsv))), IsRefused("compressed again"));
  EXPECT_THAT(Read(Zip({{"a.csv", "1"}, {"b.csv", "2"}})), IsRefused("\"a.csv\", \"b.csv\""));
}

TEST(Compression, AFlippedBitNeverGivesOtherNumbers) {
  for (const std::string& file : {Gzip(kTwoRowsCsv), Zip({{"a", kTwoRowsCsv}})}) {
    // The first bytes say that it is compressed.
    for (size_t bit = 32; bit < 8 * file.size(); ++bit) {
      std::string damaged = file;
      damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
      const absl::StatusOr<Table> table = Read(damaged);
      EXPECT_TRUE(!table.ok() || Show(table) == kTwoRows) << bit << ": " << Show(table);
    }
  }
}

std::string TwoParts() {
  return Tar({{"a.csv", "label,score\n1,0.9\n"},
              {"_SUCCESS", "{}"},
              {"b.csv.gz", Gzip("score,label\n0.25,0\n")}});
}

TEST(TarFiles, GiveOneTableHoweverTheBytesAreCut) {
  const std::string tar = TwoParts();
  for (const size_t piece : {1, 511, 512, 100'000}) {
    Work work;
    TableReader reader({}, {}, work);
    for (size_t at = 0; at < tar.size(); at += piece)
      ASSERT_THAT(reader.Feed(tar.substr(at, piece)), IsOk());
    EXPECT_EQ(Show(reader.Finish()), kTwoRows);
  }
  EXPECT_EQ(Show(Read(Tar({{"a", "x\n1\n"}}) + Tar({{"b", "x\n2\n"}}))), "x=[1 2]");
}

TEST(TarFiles, DamageIsRefused) {
  std::string tar = TwoParts();
  for (size_t size = 384; size <= 6 * size_t{512}; size += 128)
    EXPECT_THAT(Read(tar.substr(0, size)), IsRefused("cut short")) << size;
  tar[1024] = 'x';
  EXPECT_THAT(Read(tar), IsRefused("damaged"));
}

TEST(TarFiles, AnErrorHasTheNameOfItsPart) {
  const std::string name = "day=2/Z\u00FCrich.csv";
  EXPECT_THAT(Read(Tar({{name, "label,score\n1,0.5\n0,high\n"}}), Scored()), IsRefused(name));
}

TEST(OtherFormats, AreRefusedByName) {
  EXPECT_THAT(Read("PAR1\x15\x04\x15"), IsRefused("Parquet"));
  EXPECT_THAT(Read(Gzip("PAR1\x15\x04\x15")), IsRefused("Python"));
  EXPECT_THAT(Read("\xD0\xCF\x11\xE0"), IsRefused("xlsx"));
  EXPECT_THAT(Read("\x01\x02\x03\x04\x05"), IsRefused("not a table"));
  EXPECT_EQ(Show(Read("PAR1,PAR2\n1,2\n")), "PAR1=[1] PAR2=[2]");
}

TEST(Json, LinesAndArraysGiveTheSameTable) {
  for (const char* text : {
           "{\"label\":1,\"score\":0.9}\r\n\r\n{\"score\":\"0.25\",\"label\":false}",
           "```json\n// {by hand}\n{\"label\":1,\"score\":0.9}\n{\"label\":0,\"score\":0.25}\n```",
           "\uFEFF[{\"label\": true, \"score\": 9e-1}, {\"label\": 0, \"score\": 0.25 }]",
           "[\n {\n  \"label\": 1,\n  \"score\": 0.9\n },\n {\"label\": 0, \"score\": 0.25}\n]\n",
       }) {
    EXPECT_EQ(Show(Read(text)), kTwoRows) << text;
  }
}

TEST(Json, NestedAbsentAndUnusualValues) {
  EXPECT_EQ(
      Show(Read(
          R"({"a":{"b":[1,null]},"s":"}\"\u00e9"} {"s":null,"x":-Infinity,"a":{"b":[NaN,2]}})")),
      "a.b.1=[1 -] a.b.2=[- 2] s=['}\"\u00E9' -] x=[- -inf]");
  const TableOptions as_text{
      .select = [](const Header&) { return std::vector<ColumnRequest>{{0, ReadAs::kText}}; }};
  EXPECT_EQ(Show(Read(R"({"id":123456789012345678901})", as_text)), "id=['123456789012345678901']");
}

TEST(Json, RefusalsNameTheLine) {
  const std::string first = "{\"label\":1,\"score\":0.9}\n";
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {first + "{\"label\":0}", "line 2: column \"score\" has no value"},
           {first + "{\"label\":0,\"score\":oops}", "line 2: the row is not valid JSON"},
           {first + "{\"label\":0 \"score\":1}", "line 2: the row is not valid JSON"},
           {first + "{\"label\":0,\"score\":1,\"score\":2}",
            "line 2: the key \"score\" occurs twice"},
           {first + "{\"label\":0,\"sco", "line 2: a JSON object is never closed"},
           {"[" + first, "array is never closed"},
           {"[[1,0.9]]", "must be an object"},
           {"[]", "no rows"},
           {R"({"label":[1,0],"score":[0.9,0.1]})", "orient=\"records\""},
       }) {
    EXPECT_THAT(Read(text, Scored()), IsRefused(words)) << text;
  }
}

TEST(Json, AKeyThatComesLateIsAnnounced) {
  std::string text;
  for (int row = 0; row < 10'000; ++row) text += "{\"x\":1}\n";
  EXPECT_THAT(Read(text + "{\"x\":1,\"y\":2}")->warnings,
              testing::ElementsAre(testing::HasSubstr("\"y\" is not read")));
}

TEST(Libsvm, AbsentFeaturesAreZero) {
  const std::string text = "# made up\n+1 qid:3 2:0.5 10:-1 # note\n-1\n\n-1\t0:7 2:1e3 \n";
  const auto table = Read(text);
  ASSERT_EQ(Show(table), "label=[1 -1 -1] 0=[0 0 7] 2=[0.5 0 1000] 10=[-1 0 0]");
  EXPECT_EQ(table->lines.Line(2), 5);
  const TableOptions unseen{.select = [](const Header& header) {
    return std::vector<ColumnRequest>{{*header.Find("99"), ReadAs::kNumber}};
  }};
  EXPECT_EQ(Show(Read(text, unseen)), "99=[0 0 0]");
  EXPECT_THAT(Read("1 1:2\n0 1:x\n"), IsRefused("line 2: \"1:x\""));
  EXPECT_THAT(Read("1 1:2 1:3\n"), IsRefused("occurs twice"));
}

std::string Npy(const std::string& descr, const std::string& shape, std::string_view data) {
  const std::string header =
      "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
         std::string(data);
}

TEST(Npy, RecordsHaveNamesAndMatricesPositions) {
  using std::string_view_literals::operator""sv;
  const std::string records = "[('y', '|b1'), ('it\\'s \\xe9', '<f4'), ('n', '<i2'), ('s', '<U2')]";
  EXPECT_EQ(Show(Read(Npy(records, "(2,)",
                          "\1\0\0\0\x3F\xFE\xFF\xFC\0\0\0\0\0\0\0"
                          "\0\0\0\xC0\x7F\7\0\0\0\0\0\0\0\0\0"sv))),
            "y=[1 0] it's \u00E9=[0.5 -] n=[-2 7] s=['\u00FC' -]");
  EXPECT_EQ(Show(Read(Gzip(Npy("'|u1'", "(2, 2)", "\1\2\3\xFF")))), "1=[1 3] 2=[2 255]");
  EXPECT_EQ(Show(Read(Npy("'<i8'", "(1,)", "\1\0\0\0\0\0\0\x40"sv), {.category_columns = {"1"}})),
            "1=['4611686018427387905']");
}

TEST(Npy, WhatCannotBeReadIsRefused) {
  EXPECT_THAT(Read(Npy("'|u1'", "(2, 2)", "\1\2\3")), IsRefused("cut short"));
  EXPECT_THAT(Read(Npy("'|u1'", "(1, 2)", "\1\2\3")), IsRefused("more bytes"));
  EXPECT_THAT(Read(Npy("'|O'", "(1,)", "")), IsRefused("type \"|O\""));
  EXPECT_THAT(Read(Npy("'>f8'", "(1,)", "12345678")), IsRefused("type \">f8\""));
  EXPECT_THAT(Read(Npy("'|u1'", "(1, 1, 1)", "1")), IsRefused("one or two dimensions"));
  EXPECT_THAT(Read(Npy("'|u1'", "(1, 99999999999)", "")),
              FailsWith(absl::StatusCode::kResourceExhausted, "`limits.max_columns`"));
}

std::string Workbook(const std::string& rows, const std::string& prologue = "") {
  return Zip({
      {"xl/workbook.xml", R"(<workbook><sheets><sheet name="old" state="hidden" r:id="a"/>
                             <sheet name="data" r:id="b"/></sheets></workbook>)"},
      {"xl/_rels/workbook.xml.rels", R"(<Relationships>
           <Relationship Id="a" Target="worksheets/sheet1.xml"/>
           <Relationship Id="b" Target="/xl/worksheets/sheet2.xml"/>
           <Relationship Id="c" Type="x/sharedStrings" Target="sharedStrings.xml"/>
           <Relationship Id="d" Type="x/styles" Target="styles.xml"/></Relationships>)"},
      {"xl/sharedStrings.xml",
       "<sst><si><t>label</t></si><si><r><t>sc</t></r><r><t>ore</t></r><rPh><t>x</t></rPh></si></"
       "sst>"},
      {"xl/styles.xml", R"(<styleSheet><numFmt numFmtId="164" formatCode="yyyy-mm-dd hh:mm"/>
           <numFmt numFmtId="165" formatCode="[Red]0 &quot;days&quot;"/>
           <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>)"},
      {"xl/worksheets/sheet2.xml",
       prologue + "<x:worksheet><x:sheetData>" + rows + "</x:sheetData></x:worksheet>"},
  });
}

TEST(Workbook, ReadsTheFirstVisibleSheet) {
  const auto table = Read(Workbook(R"(
      <row r="3"><c r="B3" t="s"><v>0</v></c><c t="s"><v>1</v></c>
                 <c t="inlineStr"><is><t>"when"</t></is></c></row>
      <row r="4"><c r="B4" t="b"><v>1</v></c><c r="C4" s="2"><f>1+1</f><v>1.234</v></c>
                 <c r="D4" s="1"><v>45322.5</v></c></row>
      <row r="7"><c r="B7"><v>0</v></c><c r="C7" t="e"><v>#N/A</v></c><c r="XFD7" s="1"/></row>)"));
  ASSERT_EQ(Show(table), "label=[1 0] score=[1.234 -] \"when\"=[19753.5 -]");
  EXPECT_EQ(table->lines.Line(1), 7);
}

TEST(Workbook, NotesBesideTheTableAreNotRead) {
  EXPECT_EQ(Show(Read(Workbook(R"(<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>
      <row><c><v>1</v></c><c><v>0.9</v></c><c><v>7</v></c></row>
      <row><c><v>0</v></c><c><v>0.25</v></c><c><v>8</v></c></row>
      <row><c r="C4"><v>15</v></c></row>)"))),
            kTwoRows);
}

TEST(Workbook, DamageIsRefused) {
  EXPECT_THAT(Read(Workbook("<row><c t='s'><v>9</v></c></row>")), IsRefused("text of row 1"));
  EXPECT_THAT(Read(Workbook("<row><c r='B1'/><c r='A1'/></row>")), IsRefused("out of order"));
  EXPECT_THAT(Read(Workbook("<row>")), IsRefused("damaged"));
  EXPECT_THAT(Read(Workbook("", "<!DOCTYPE a [<!ENTITY b 'c'>]>")), IsRefused("DOCTYPE"));
  EXPECT_THAT(Read(Workbook("")), IsRefused("empty"));
}

}  // namespace
}  // namespace rankbound

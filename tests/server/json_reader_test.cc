#include "server/app/common/json_reader.h"

#include "proto/text/field_parser.h"
#include "proto/text/json_writer.h"
#include "rankbound/v1/evaluation.pb.h"
#include "rankbound/v1/monitor.pb.h"
#include "tests/server/application_fixture.h"

namespace rankbound::server {
namespace {

absl::Status ReadAsEvaluateRequest(std::string_view json, int64_t max_depth = 8) {
  v1::EvaluateRequest request;
  return ParseJson(json, max_depth, request);
}

TEST(JsonReader, TakesEachSpellingOfProtobufsMapping) {
  const auto request = FromJson<v1::EvaluateRequest>(R"({
    "labels": [true, false, 1, "0"], "scores": [1, -2.5e-3, "Infinity"], "atLeast": 0.8,
    "confidence": null, "sides": "SIDES_LOWER", "seed": "18446744073709551615",
    "table": {"data": "eCx5"}, "bins": [{}, {}]})");
  EXPECT_THAT(request.labels(), testing::ElementsAre(1, 0, 1, 0));
  EXPECT_THAT(request.scores(), testing::ElementsAre(1, -2.5e-3, INFINITY));
  EXPECT_EQ(request.at_least(), 0.8);
  EXPECT_FALSE(request.has_confidence());
  EXPECT_EQ(request.sides(), v1::SIDES_LOWER);
  EXPECT_EQ(request.seed(), UINT64_MAX);
  EXPECT_EQ(request.table().data(), "x,y");
  EXPECT_EQ(request.bins_size(), 2);
}

TEST(JsonReader, RefusesWhatWouldMisalignRowsAndNamesThePlace) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"scores": [1, null, 2]})", "scores[1]"},
      {R"({"scores": [1, 2, [3, 4]]})", "scores[2]"},
      {R"({"scores": [{}]})", "scores[0]"},
      {R"({"scores": 1})", "scores"},
      {R"({"labels": [0, 0.5]})", "labels[1]"},
      {R"({"labels": [4294967297]})", "labels[0]"},
      {R"({"scores": [1], "scores": [2]})", "twice"},
      {R"({"at_least": 0.5, "atLeast": 0.6})", "twice"},
      {R"({"scorse": [1]})", "scorse"},
      {R"({"sides": "left"})", "sides"},
      {R"({"table": {"data": "not base64!"}})", "table.data"},
      {R"({"scores": [1, 2)", "JSON"},
      {R"({} {})", "JSON"},
      {R"([])", "object"},
  };
  for (const auto& [json, place] : cases)
    EXPECT_THAT(ReadAsEvaluateRequest(json), IsRefused(place)) << json;
}

TEST(JsonReader, RefusesDeepNesting) {
  constexpr char kThreeDeep[] = R"({"table": {"options": {"delimiter": ";"}}})";
  EXPECT_THAT(ReadAsEvaluateRequest(kThreeDeep, 3), IsOk());
  EXPECT_THAT(ReadAsEvaluateRequest(kThreeDeep, 2), IsRefused("deep"));
}

TEST(JsonReader, ReadsBackWhatTheWriterWrote) {
  const auto monitor = FromJson<v1::Monitor>(R"({
    "summary": "a \"line\"\n\u0001\u00e9", "create_time": "2025-03-01T12:00:00.250Z",
    "settings": {"floor": 0.30000000000000004, "wait": "1.5d"}, "late_count": 9007199254740993})");
  EXPECT_EQ(monitor.settings().wait().seconds(), 36 * 3600);
  EXPECT_EQ(monitor.create_time().nanos(), 250'000'000);
  EXPECT_EQ(FromJson<v1::Monitor>(ToJson(monitor)).SerializeAsString(),
            monitor.SerializeAsString());
}

TEST(FieldText, AStringFieldTakesOnlyUtf8) {
  v1::EvaluateRequest request;
  for (const char* text :
       {"", "\x7F", "\u0080", "\u07FF\u0800", "\uD7FF\uE000\uFFFF", "\U00010000\U0010FFFF"}) {
    EXPECT_THAT(ParseFieldAtPath(request, "label", text), IsOk()) << testing::PrintToString(text);
  }
  for (const char* text :
       {"\x80", "caf\xE9", "\xC3", "\xE2\x82 ", "\xC1\xBF", "\xE0\x9F\xBF", "\xF0\x8F\xBF\xBF",
        "\xED\xA0\x80", "\xED\xBF\xBF", "\xF4\x90\x80\x80", "\xF8\x88\x80\x80\x80", "\xFF"}) {
    EXPECT_THAT(ParseFieldAtPath(request, "label", text), IsRefused("UTF-8"))
        << testing::PrintToString(text);
  }
}

}  // namespace
}  // namespace rankbound::server

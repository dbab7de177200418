#include "server/report/notices.h"

#include "core/base/status.h"
#include "rankbound/v1/model.pb.h"
#include "tests/support/helpers.h"

namespace rankbound::server {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> FieldsIn(const std::string& message) {
  const v1::Notice notice = NoticeOf(message);
  EXPECT_EQ(PlainText(notice), message);
  std::vector<std::string> fields;
  for (const v1::NoticePart& part : notice.parts()) {
    if (!part.field().empty()) fields.push_back(part.field() + ":" + part.value());
  }
  return fields;
}

TEST(Notice, FindsEachFieldWithItsValue) {
  EXPECT_THAT(FieldsIn("`gamma` needs `kernel=rbf`, or `holdout=0.3`"),
              ElementsAre("gamma:", "kernel:rbf", "holdout:0.3"));
}

TEST(Notice, LeavesOtherBackticksAlone) {
  EXPECT_THAT(FieldsIn("make one with `openssl rand -hex 32`; `` and `open"), IsEmpty());
  EXPECT_THAT(FieldsIn(""), IsEmpty());
}

TEST(Notice, SpellsALimitAsTheServersFlag) {
  const v1::Notice notice = NoticeOf("raise the server's `limits.max_table_bytes` first");
  EXPECT_EQ(PlainText(notice), "raise the server's --max-table-bytes first");
  EXPECT_FALSE(NamesAField(notice));
}

TEST(Notice, NeverTakesTheCallersTextForAField) {
  // Every text of up to five of these pieces, and each again where Quoted cuts it short.
  const std::vector<std::string> pieces = {"\"", "`", "\\", "`by`", "`limits.max_rows`"};
  std::vector<std::string> texts = {""};
  for (size_t next = 0; texts.size() < 3906; ++next) {
    for (const std::string& piece : pieces) texts.push_back(texts[next] + piece);
  }
  for (const std::string& text : texts) {
    for (const std::string& cell : {text, std::string(57, 'x') + text}) {
      ASSERT_THAT(FieldsIn(fmt::format("{0} or {0}: use `positive`", Quoted(cell))),
                  ElementsAre("positive:"))
          << cell;
    }
  }
}

TEST(Notice, EveryWarningGetsOneDetailInOrder) {
  v1::PredictResponse response;
  response.add_warnings("Plain.");
  response.add_warnings("Use `ignore`.");
  DetailWarnings(response);
  DetailWarnings(response);
  ASSERT_EQ(response.warning_details_size(), 2);
  EXPECT_EQ(PlainText(response.warning_details(0)), "Plain.");
  EXPECT_EQ(SpelledText(response.warning_details(1),
                        [](const auto& part) { return "<" + part.field() + ">"; }),
            "Use <ignore>.");
}

}  // namespace
}  // namespace rankbound::server

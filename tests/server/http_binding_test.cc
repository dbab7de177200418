#include "rankbound/v1/evaluation.pb.h"
#include "server/http/binding.h"
#include "server/http/router.h"
#include "tests/server/application_fixture.h"

namespace rankbound::server {
namespace {

class HttpBinding : public testing::Test {
 protected:
  template <typename Request = v1::EvaluateRequest>
  absl::StatusOr<Request> Bind(std::string_view body, std::string content_type = "") {
    http_.content_type = std::move(content_type);
    if (!body.empty()) RB_RETURN_IF_ERROR(http_.body.Append(body));
    Work work(nullptr, memory_);
    Request request;
    RB_RETURN_IF_ERROR(BindRequest(http_, {}, work, request));
    return request;
  }

  MemoryBudget memory_{8 << 20};
  HttpRequest http_{memory_};
};

TEST_F(HttpBinding, ABodyIsTheRequestIfItReadsAsOneAndOtherwiseTheFile) {
  EXPECT_THAT(Bind(R"( {"scores": [1, 2]})")->scores(), testing::ElementsAre(1, 2));
  for (const char* file :
       {"label,score\n1,2\n", "{\"label\": 1, \"score\": 2}\n{\"label\": 0, \"score\": 1}\n"}) {
    const v1::EvaluateRequest request = Bind(file).value();
    EXPECT_EQ(request.table().data(), file);
    EXPECT_EQ(request.label(), "");
  }
}

TEST_F(HttpBinding, ABodyThatSaysItIsJsonGetsJsonsErrors) {
  EXPECT_THAT(Bind(R"({"scores": [1, null]})", "Application/JSON; charset=utf-8"),
              IsRefused("scores[1]"));
}

TEST_F(HttpBinding, AParameterFindsItsNearestFieldAndOverridesTheBody) {
  http_.query = {{"at-least", "0.8"},
                 {"delimiter", ";"},
                 {"fpr_range", "0,0.1"},
                 {"sides", "lower"},
                 {"table.options.header", "false"}};
  const v1::EvaluateRequest request = Bind(R"({"at_least": 0.5})").value();
  EXPECT_EQ(request.at_least(), 0.8);
  EXPECT_EQ(request.table().options().delimiter(), ";");
  EXPECT_THAT(request.fpr_range(), testing::ElementsAre(0, 0.1));
  EXPECT_EQ(request.sides(), v1::SIDES_LOWER);
  EXPECT_TRUE(request.table().options().has_header());
}

TEST_F(HttpBinding, ABadParameterIsNamed) {
  http_.query = {{"confidense", "0.9"}};
  EXPECT_THAT(Bind(""), IsRefused("confidense"));
  http_.query = {{"confidence", "high"}};
  EXPECT_THAT(Bind(""), IsRefused("high"));
}

TEST_F(HttpBinding, ThePathNamesTheResourceWhateverTheBodySays) {
  http_.id = "from-the-path";
  EXPECT_EQ(Bind<v1::CancelRunRequest>(R"({"name": "from-the-body"})")->name(), "from-the-path");
}

TEST_F(HttpBinding, ALargeFileComesInPiecesThatGiveBackTheirMemory) {
  std::string file;
  for (int row = 0; file.size() < (3 << 20); ++row) file += std::to_string(row) + "\n";
  http_.query = {{"label", "y"}};
  for (size_t at = 0; at < file.size(); at += 1 << 16) {
    ASSERT_THAT(http_.body.Append(std::string_view(file).substr(at, 1 << 16)), IsOk());
  }
  v1::EvaluateRequest request = Bind("").value();
  std::string received = request.table().data();
  EXPECT_LT(received.size(), file.size());
  EXPECT_EQ(memory_.used(), file.size() - received.size());
  while (TakeFilePiece(http_.body, request)) {
    EXPECT_EQ(request.label(), "");
    received += request.table().data();
  }
  EXPECT_TRUE(received == file);
  EXPECT_EQ(memory_.used(), 0);
}

TEST_F(HttpBinding, JsonIsChargedForWhatItMayGrowInto) {
  EXPECT_THAT(Bind("{" + std::string(1 << 20, ' ') + "}", "application/json"),
              FailsWith(absl::StatusCode::kResourceExhausted, "JSON"));
}

using HttpRoutes = ApplicationFixture;

TEST_F(HttpRoutes, APathLeadsToItsMethodAndId) {
  const Router router(app());
  std::string id;
  EXPECT_EQ(router.Match("POST", "/v1/runs/r1:cancel", id).value()->method, "CancelRun");
  EXPECT_EQ(id, "r1");
  EXPECT_EQ(router.Match("HEAD", "/v1/monitors/m/readings", id).value()->method, "ListReadings");
  EXPECT_EQ(id, "m");
  EXPECT_THAT(router.Match("GET", "/v1/runs/a/b", id),
              FailsWith(absl::StatusCode::kNotFound, "no route"));
  EXPECT_THAT(router.Match("GET", "/v1/runs/r1:cancel", id),
              FailsWith(absl::StatusCode::kNotFound, "POST"));
}

}  // namespace
}  // namespace rankbound::server

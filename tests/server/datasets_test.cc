#include "server/store/sql/stateless_store.h"
#include "tests/server/application_fixture.h"

namespace rankbound::server {
namespace {

class DatasetCalls : public ApplicationFixture {
 protected:
  static constexpr char kTable[] = "label,score\n0,0.1\n1,0.9\n";

  static v1::UploadDatasetRequest Piece(const std::string& bytes,
                                        const std::string& request_id = "") {
    v1::UploadDatasetRequest request;
    request.mutable_table()->set_data(bytes);
    request.set_request_id(request_id);
    return request;
  }

  v1::ListDatasetsResponse List(std::string_view json = "{}") {
    return app().datasets().List(FromJson<v1::ListDatasetsRequest>(json), unlimited_).value();
  }
};

TEST_F(DatasetCalls, AnUploadIsDescribedAndOutlivesARestart) {
  const v1::Dataset uploaded = Upload("a", kTable).value();
  EXPECT_EQ(uploaded.name(), "datasets/a");
  EXPECT_EQ(uploaded.row_count(), 2);
  EXPECT_EQ(uploaded.size_bytes(), std::string_view(kTable).size());
  EXPECT_THAT(uploaded.columns(), testing::ElementsAre("label", "score"));
  EXPECT_EQ(uploaded.create_time().seconds(), kStartSeconds);
  Restart();
  EXPECT_EQ(app().datasets().Get(Named<v1::GetDatasetRequest>("a"))->SerializeAsString(),
            uploaded.SerializeAsString());
}

TEST_F(DatasetCalls, TheSameBytesGetTheSameNameHoweverTheyAreCut) {
  const v1::Dataset whole = Upload("", kTable).value();
  const auto cut = Send(app().datasets(), &Datasets::Upload, Piece("label,sc"), Piece("ore\n0,0."),
                        Piece("1\n1,0.9\n"));
  EXPECT_EQ(cut->name(), whole.name());
  EXPECT_EQ(List().datasets_size(), 1);
}

TEST_F(DatasetCalls, ANameNeverChangesItsBytes) {
  ASSERT_THAT(Upload("a", kTable), IsOk());
  EXPECT_THAT(Upload("a", kTable), IsOk());
  EXPECT_THAT(Upload("a", "label,score\n1,0.5\n"),
              FailsWith(absl::StatusCode::kAlreadyExists, "datasets/a"));
  EXPECT_THAT(Upload("../a", kTable), IsRefused("../a"));
}

TEST_F(DatasetCalls, ARetryGetsTheFirstResult) {
  const auto first = Send(app().datasets(), &Datasets::Upload, Piece(kTable, "once"));
  const auto retry = Send(app().datasets(), &Datasets::Upload, Piece("x,y\n1,2\n", "once"));
  EXPECT_EQ(retry->digest(), first->digest());
  EXPECT_EQ(List().datasets_size(), 1);
}

TEST_F(DatasetCalls, ATableThatCannotBeReadIsNotStored) {
  EXPECT_THAT(Upload("a", std::string(kTable) + "1,\"never closed\n"), IsRefused("quot"));
  EXPECT_EQ(List().datasets_size(), 0);
  EXPECT_EQ(app().backend().memory.used(), 0);
}

TEST_F(DatasetCalls, AStreamThatBreaksIsNotTakenForAShortTable) {
  const v1::UploadDatasetRequest first = Piece(kTable);
  RequestStream<v1::UploadDatasetRequest> requests(
      first, [](auto&) { return absl::CancelledError("the line broke"); });
  Work work;
  EXPECT_THAT(app().datasets().Upload(requests, work),
              FailsWith(absl::StatusCode::kCancelled, "the line broke"));
  EXPECT_EQ(List().datasets_size(), 0);
}

TEST_F(DatasetCalls, ListsComeInPagesAndForgetWhatWasDeleted) {
  for (const char* id : {"d", "b", "a", "c"}) ASSERT_THAT(Upload(id, kTable), IsOk());
  ASSERT_THAT(app().datasets().Delete(Named<v1::DeleteDatasetRequest>("datasets/b")), IsOk());
  const auto first = List(R"({"page_size": 2})");
  const auto last = List(fmt::format(R"({{"page_token": "{}"}})", first.next_page_token()));
  ASSERT_EQ(first.datasets_size(), 2);
  EXPECT_EQ(first.datasets(1).name(), "datasets/c");
  ASSERT_EQ(last.datasets_size(), 1);
  EXPECT_EQ(last.datasets(0).name(), "datasets/d");
  EXPECT_EQ(last.next_page_token(), "");
  EXPECT_THAT(app().datasets().List(
                  FromJson<v1::ListDatasetsRequest>(R"({"page_token": "runs/a"})"), unlimited_),
              IsRefused("runs/a"));
}

TEST_F(DatasetCalls, OnlyALargePageNeedsRoomInTheMemoryBudget) {
  const std::string table = fmt::format("label,{}\n0,1\n", std::string(5000, 'x'));
  for (int at = 0; at < 20; ++at) ASSERT_THAT(Upload(fmt::format("d{}", at), table), IsOk());
  MemoryBudget spent(0);
  Work work(nullptr, spent);
  v1::ListDatasetsRequest request;
  EXPECT_TRUE(absl::IsResourceExhausted(app().datasets().List(request, work).status()));
  request.set_page_size(5);
  EXPECT_THAT(app().datasets().List(request, work), IsOk());
}

class StatelessDatasetCalls : public ApplicationFixture {
  std::unique_ptr<Store> OpenStore() override { return StatelessStore(); }
};

TEST_F(StatelessDatasetCalls, AnUploadIsRefused) {
  EXPECT_THAT(Upload("a", "x,y\n1,2\n"),
              FailsWith(absl::StatusCode::kFailedPrecondition, "stateless"));
}

}  // namespace
}  // namespace rankbound::server

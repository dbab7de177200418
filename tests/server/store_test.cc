#include "server/store/resource_store.h"
#include "tests/support/helpers.h"

namespace rankbound::server {
namespace {

using ChangeKind = ResourceChange::Kind;

class StoredResources : public testing::Test {
 protected:
  std::string ChunkCount() {
    return database_->ReadColumn("SELECT count(*) FROM chunks", {})->at(0);
  }

  std::unique_ptr<Database> database_ = Database::InMemory().value();
  ResourceStore store_{*database_};
  const std::string three_chunks_ = std::string(2 << 20, 'x') + "end";
};

TEST_F(StoredResources, ContentComesBackWholeAndGoesWithItsResource) {
  {
    NewContent content = store_.StartContent();
    ASSERT_THAT(content.Append(three_chunks_), IsOk());
    ASSERT_THAT(store_.Commit({{ChangeKind::kCreate, "models/a", "body", "", &content}}), IsOk());
  }
  ASSERT_THAT(RemoveOrphanedContents(*database_), IsOk());
  std::string read;
  const auto gather = [&](std::string_view chunk) {
    read += chunk;
    return absl::OkStatus();
  };
  ASSERT_THAT(store_.ReadContent("models/a", gather), IsOk());
  EXPECT_TRUE(read == three_chunks_);
  ASSERT_THAT(store_.Delete("models/a"), IsOk());
  EXPECT_EQ(ChunkCount(), "0");
}

TEST_F(StoredResources, ACommitThatFailsHalfWayChangesNothing) {
  {
    NewContent content = store_.StartContent();
    ASSERT_THAT(content.Append(three_chunks_), IsOk());
    EXPECT_THAT(store_.Commit({{ChangeKind::kCreate, "models/a", "body", "", &content},
                               {ChangeKind::kUpdate, "runs/gone", "body"}}),
                FailsWith(absl::StatusCode::kNotFound, "runs/gone"));
  }
  EXPECT_THAT(store_.Get("models/a"), FailsWith(absl::StatusCode::kNotFound, "models/a"));
  EXPECT_EQ(ChunkCount(), "0");
}

TEST_F(StoredResources, ADeletionDuringAReadIsAnErrorAndNotAShortFile) {
  NewContent content = store_.StartContent();
  ASSERT_THAT(content.Append(three_chunks_), IsOk());
  ASSERT_THAT(store_.Commit({{ChangeKind::kCreate, "datasets/a", "", "", &content}}), IsOk());
  int chunks = 0;
  EXPECT_THAT(store_.ReadContent("datasets/a",
                                 [&](std::string_view) {
                                   return ++chunks == 1 ? store_.Delete("datasets/a")
                                                        : absl::OkStatus();
                                 }),
              FailsWith(absl::StatusCode::kNotFound, "datasets/a"));
  EXPECT_EQ(chunks, 1);
}

}  // namespace
}  // namespace rankbound::server

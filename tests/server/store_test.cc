// What every implementation of Store must do.

#include "server/store/store.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/store/sql/stateless_store.h"
#include "server/store/sqlite/sqlite_store.h"
#include "tests/server/scratch_store.h"
#include "tests/support/helpers.h"
#include "tests/support/scratch_directory.h"

namespace rankbound::server {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

// Its parameter says whether the store is in memory.
class StoreContract : public testing::TestWithParam<bool> {
 protected:
  using enum ResourceChange::Kind;

  // Publishes three chunks under `name`, and returns the id of the content.
  int64_t Publish(const std::string& name) {
    NewContent content = resources_.StartContent();
    EXPECT_THAT(content.Append(three_chunks_), IsOk());
    EXPECT_THAT(resources_.Commit({{kCreate, name, "body", "", &content}}), IsOk());
    return content.written().id;
  }

  bool HasChunks(int64_t content) { return store_->contents().Chunk(content, 0)->has_value(); }

  std::vector<std::string> Pages(std::string_view monitor, int64_t window,
                                 int64_t last_revision = 99) {
    std::vector<std::string> pages;
    const auto gather = [&](std::string_view rows) {
      pages.emplace_back(rows);
      return absl::OkStatus();
    };
    EXPECT_THAT(monitors_.VisitPages(monitor, window, last_revision, gather), IsOk());
    return pages;
  }

  absl::StatusOr<StoredMonitor> Load(std::string_view monitor, int64_t since = 0) {
    Work unlimited;
    return monitors_.Load(monitor, since, unlimited);
  }

  const ScratchStore place_;
  const std::unique_ptr<Store> store_ =
      (GetParam() ? InMemoryStore() : place_.location()->Open()).value();
  ResourceStore& resources_ = store_->resources();
  MonitorStore& monitors_ = store_->monitors();
  const std::string three_chunks_ = std::string(2 << 20, 'x') + "end";
};

INSTANTIATE_TEST_SUITE_P(Each, StoreContract, testing::Bool());

TEST_P(StoreContract, ContentComesBackWholeAndGoesWithItsResource) {
  const int64_t content = Publish("models/a");
  std::string read;
  const auto gather = [&](std::string_view chunk) {
    read += chunk;
    return absl::OkStatus();
  };
  ASSERT_THAT(resources_.ReadContent("models/a", gather), IsOk());
  EXPECT_TRUE(read == three_chunks_);
  ASSERT_THAT(resources_.Delete("models/a"), IsOk());
  EXPECT_FALSE(HasChunks(content));
  EXPECT_THAT(resources_.Delete("models/a"), FailsWith(absl::StatusCode::kNotFound, "models/a"));
}

TEST_P(StoreContract, PublishedContentAndUploadsUnderWayAreNotClearedUp) {
  const int64_t published = Publish("models/a");
  const int64_t under_way = store_->contents().AddChunk({}, "half an upload")->id;
  ASSERT_THAT(store_->contents().RemoveAbandoned(ToTheEnd), IsOk());
  ASSERT_THAT(store_->contents().Remove(published), IsOk());
  EXPECT_TRUE(HasChunks(published));
  EXPECT_TRUE(HasChunks(under_way));
}

TEST_P(StoreContract, AnUploadThatWasClearedUpCannotBePublished) {
  NewContent content = resources_.StartContent();
  ASSERT_THAT(content.Append(std::string(1 << 20, 'x')), IsOk());
  ASSERT_THAT(store_->contents().Remove(content.written().id), IsOk());
  EXPECT_TRUE(absl::IsUnavailable(resources_.Commit({{kCreate, "models/a", "", "", &content}})));
  EXPECT_TRUE(absl::IsNotFound(resources_.Get("models/a").status()));
}

TEST(AStoreOpenedAgain, ClearsUpTheUploadsOfTheProcessBefore) {
  const ScratchStore place;
  const int64_t id = place.location()->Open().value()->contents().AddChunk({}, "half")->id;
  const auto store = place.location()->Open().value();
  ASSERT_TRUE(store->contents().Chunk(id, 0)->has_value());
  ASSERT_THAT(store->contents().RemoveAbandoned(ToTheEnd), IsOk());
  EXPECT_FALSE(store->contents().Chunk(id, 0)->has_value());
}

TEST_P(StoreContract, ACommitThatFailsHalfWayChangesNothing) {
  int64_t id = 0;
  {
    NewContent content = resources_.StartContent();
    ASSERT_THAT(content.Append(three_chunks_), IsOk());
    id = content.written().id;
    ASSERT_TRUE(HasChunks(id));
    EXPECT_THAT(resources_.Commit(
                    {{kCreate, "models/a", "body", "", &content}, {kUpdate, "runs/gone", "body"}}),
                FailsWith(absl::StatusCode::kNotFound, "runs/gone"));
  }
  EXPECT_THAT(resources_.Get("models/a"), FailsWith(absl::StatusCode::kNotFound, "models/a"));
  EXPECT_FALSE(HasChunks(id));
}

TEST_P(StoreContract, ADeletionDuringAReadIsAnErrorAndNotAShortFile) {
  Publish("datasets/a");
  int chunks = 0;
  const auto delete_at_first = [&](std::string_view) {
    return ++chunks == 1 ? resources_.Delete("datasets/a") : absl::OkStatus();
  };
  EXPECT_THAT(resources_.ReadContent("datasets/a", delete_at_first),
              FailsWith(absl::StatusCode::kNotFound, "datasets/a"));
  EXPECT_EQ(chunks, 1);
}

TEST_P(StoreContract, NamesAndRequestIdsAreTakenOnceInACollection) {
  ASSERT_THAT(resources_.Commit({{kCreate, "runs/a", "first", "r1"}}), IsOk());
  EXPECT_TRUE(absl::IsAlreadyExists(resources_.Commit({{kCreate, "runs/a", "second", "r2"}})));
  EXPECT_TRUE(absl::IsAlreadyExists(resources_.Commit({{kCreate, "runs/b", "second", "r1"}})));
  EXPECT_THAT(resources_.Commit({{kCreate, "models/a", "other", "r1"}}), IsOk());
  EXPECT_THAT(resources_.Commit({{kCreate, "runs/c", ""}, {kCreate, "runs/d", ""}}), IsOk());
  EXPECT_EQ(*resources_.FindByRequestId("runs", "r1"), "first");
  EXPECT_EQ(*resources_.FindByRequestId("runs", "r2"), std::nullopt);
  EXPECT_EQ(*resources_.FindByRequestId("runs", ""), std::nullopt);
}

TEST_P(StoreContract, ListsGoByTheBytesOfNamesOrByAge) {
  for (const std::string id : {"b", "a", "Z", "c"}) {
    ASSERT_THAT(resources_.Commit({{kPut, "runs/" + id, id}}), IsOk());
  }
  ASSERT_THAT(resources_.Commit({{kPut, "models/a", "other"}, {kPut, "runs/b", "b2"}}), IsOk());
  std::vector<std::string> bodies;
  const auto gather = [&](const std::string& body) {
    bodies.push_back(body);
    return absl::OkStatus();
  };
  ASSERT_THAT(resources_.List("runs", "", 3, gather), IsOk());
  EXPECT_THAT(std::exchange(bodies, {}), ElementsAre("Z", "a", "b2"));
  ASSERT_THAT(resources_.List("runs", "runs/a", 9, gather), IsOk());
  EXPECT_THAT(std::exchange(bodies, {}), ElementsAre("b2", "c"));
  ASSERT_THAT(resources_.Newest("runs", 2, gather), IsOk());
  EXPECT_THAT(bodies, UnorderedElementsAre("Z", "c"));
}

TEST_P(StoreContract, ConcurrentRevisionsLoseNothing) {
  const auto lengthen = [](const std::optional<std::string>& body) {
    return body.value_or("") + "x";
  };
  std::vector<std::jthread> writers;
  for (int writer = 0; writer < 4; ++writer) {
    writers.emplace_back([&] {
      for (int step = 0; step < 25; ++step) {
        EXPECT_THAT(resources_.Revise("looks/a", lengthen), IsOk());
        EXPECT_GT(resources_.Get("looks/a")->size(), step);
      }
    });
  }
  writers.clear();
  EXPECT_EQ(resources_.Get("looks/a")->size(), 100);
}

TEST_P(StoreContract, AWindowKeepsItsPagesNewestFirstUntilTheyAreForgotten) {
  const std::string large(9 << 20, '\0');
  ASSERT_THAT(monitors_.Commit("m", {1, "s1", {{8, "a"}, {7, "b"}}, {{7, "one"}, {8, "other"}}}),
              IsOk());
  ASSERT_THAT(monitors_.Commit("m", {2, "s2", {{7, "c"}}, {{7, "two"}}}), IsOk());
  ASSERT_THAT(monitors_.Commit("n", {.revision = 1, .pages = {{7, large}}}), IsOk());
  EXPECT_THAT(Pages("m", 7), ElementsAre("two", "one"));
  EXPECT_THAT(Pages("m", 7, /*last_revision=*/1), ElementsAre("one"));
  EXPECT_THAT(Load("m")->windows, ElementsAre("c", "a"));

  ASSERT_THAT(
      monitors_.Commit(
          "m", {.revision = 3, .state = "s3", .keep_windows_from = 8, .keep_pages_from = 8}),
      IsOk());
  EXPECT_THAT(Pages("m", 7), IsEmpty());
  EXPECT_THAT(Load("m")->windows, ElementsAre("a"));
  EXPECT_EQ(Load("m")->state, "s3");

  ASSERT_THAT(monitors_.Delete("m"), IsOk());
  EXPECT_TRUE(absl::IsNotFound(Load("m").status()));
  EXPECT_THAT(*monitors_.Versions(), ElementsAre(testing::Key("n")));
  ASSERT_THAT(monitors_.RemoveDeleted(ToTheEnd), IsOk());
  EXPECT_THAT(Pages("m", 8), IsEmpty());
  EXPECT_TRUE(Pages("n", 7) == std::vector{large});
}

TEST_P(StoreContract, RunsOfIdsAndMarksStayUntilTheyAreDropped) {
  ASSERT_THAT(monitors_.Commit("m", {.revision = 1,
                                     .run = {{"filter", {"x", "y", "z"}}},
                                     .marks = {{"old", 10, "a"}, {"new", 20, "b"}}}),
              IsOk());
  std::string read;
  const auto gather = [&](std::string_view block) {
    read += block;
    return absl::OkStatus();
  };
  const std::vector<int64_t> blocks = {2, 0};
  ASSERT_THAT(monitors_.VisitBlocks("m", 1, blocks, gather), IsOk());
  EXPECT_EQ(read, "zx");
  EXPECT_EQ(Load("m")->filters.at(1), "filter");

  ASSERT_THAT(monitors_.Commit("m", {.revision = 2, .dropped_runs = {1}, .keep_marks_from = 20}),
              IsOk());
  EXPECT_TRUE(absl::IsAborted(monitors_.VisitBlocks("m", 1, blocks, gather)));
  EXPECT_EQ(*monitors_.Mark("m", "old"), std::nullopt);
  EXPECT_EQ(*monitors_.Mark("m", "new"), "b");
}

TEST_P(StoreContract, AMonitorsChangeOutOfTurnChangesNothing) {
  ASSERT_THAT(monitors_.Commit("m", {.revision = 1, .state = "before"}), IsOk());
  for (const int64_t revision : {1, 3}) {
    EXPECT_TRUE(absl::IsAborted(monitors_.Commit("m", {revision, "after", {}, {{1, "rows"}}})));
  }
  EXPECT_EQ(Load("m")->state, "before");
  EXPECT_THAT(Pages("m", 1), IsEmpty());
}

TEST_P(StoreContract, ALoadCanBeOfWhatChangedSinceARevision) {
  ASSERT_THAT(
      monitors_.Commit(
          "m", {.revision = 1, .windows = {{1, "a"}, {2, "b"}, {3, "c"}}, .run = {{"f1", {"x"}}}}),
      IsOk());
  ASSERT_THAT(
      monitors_.Commit(
          "m",
          {.revision = 2, .windows = {{3, "d"}}, .run = {{"f2", {"y"}}}, .keep_windows_from = 2}),
      IsOk());
  const StoredMonitor changes = Load("m", /*since=*/1).value();
  EXPECT_THAT(changes.windows, ElementsAre("d"));
  EXPECT_THAT(changes.filters, ElementsAre(testing::Pair(2, "f2")));
  EXPECT_EQ(changes.first_window, 2);
}

TEST_P(StoreContract, ANewMonitorInheritsNothingFromADeletedOneOfItsName) {
  ASSERT_THAT(
      monitors_.Commit(
          "m", {.revision = 1, .pages = {{1, "old"}}, .marks = {{"key", 1, "old"}}, .lineage = 5}),
      IsOk());
  ASSERT_THAT(monitors_.Delete("m"), IsOk());
  ASSERT_THAT(monitors_.Commit("m", {.revision = 1, .lineage = 6}), IsOk());
  EXPECT_THAT(Pages("m", 1), IsEmpty());
  EXPECT_EQ(*monitors_.Mark("m", "key"), std::nullopt);
  EXPECT_TRUE(absl::IsAborted(monitors_.Commit("m", {.revision = 2, .lineage = 5})));
}

TEST_P(StoreContract, ACallersTextMayHoldAnyByte) {
  const std::string odd("a\0'?1", 5);
  ASSERT_THAT(resources_.Commit({{kCreate, "runs/a", "body", odd}}), IsOk());
  EXPECT_EQ(*resources_.FindByRequestId("runs", odd), "body");
  EXPECT_EQ(*resources_.FindByRequestId("runs", "a"), std::nullopt);
}

TEST(SqliteLocation, IsOpenedByOneAtATime) {
  const ScratchDirectory home;
  auto first = SqliteDirectory(home / "data")->Open().value();
  EXPECT_TRUE(absl::IsFailedPrecondition(SqliteDirectory(home / "data")->Open().status()));
  first.reset();
  EXPECT_THAT(SqliteDirectory(home / "data")->Open(), IsOk());
}

TEST(SqliteLocation, ABackupOfAnOpenStoreRestoresOnlyWhereThereIsNone) {
  const ScratchDirectory home;
  const auto original = SqliteDirectory(home / "original");
  const auto store = original->Open().value();
  ASSERT_THAT(store->resources().Commit({{ResourceChange::Kind::kPut, "runs/a", "kept"}}), IsOk());
  ASSERT_THAT(original->Backup(home / "backup"), IsOk());
  EXPECT_THAT(original->Backup(home / "backup"), IsRefused("exists"));
  EXPECT_THAT(original->Restore(home / "backup"), IsRefused("holds a database"));

  const auto copy = SqliteDirectory(home / "copy");
  ASSERT_THAT(copy->Restore(home / "backup"), IsOk());
  EXPECT_EQ(*copy->Open().value()->resources().Get("runs/a"), "kept");
}

TEST(NoState, RefusesEachPartOfTheStore) {
  const auto store = StatelessStore();
  const auto is_refused = FailsWith(absl::StatusCode::kFailedPrecondition, "stateless");
  EXPECT_THAT(store->CheckStateful(), is_refused);
  EXPECT_THAT(store->resources().Get("runs/a"), is_refused);
  EXPECT_THAT(store->contents().AddChunk({}, "bytes"), is_refused);
  EXPECT_THAT(store->monitors().Versions(), is_refused);
}

}  // namespace
}  // namespace rankbound::server

// What every implementation of Store must do.

#include "server/store/store.h"

#include <functional>
#include <thread>

#include "server/store/sqlite/sqlite_store.h"
#include "server/store/stateless_store.h"
#include "tests/support/helpers.h"
#include "tests/support/scratch_directory.h"

namespace rankbound::server {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

struct StoreKind {
  std::string name;
  std::function<absl::StatusOr<std::unique_ptr<Store>>(const std::string& directory)> open;
};

class StoreContract : public testing::TestWithParam<StoreKind> {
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

  std::vector<std::string> Pages(std::string_view monitor) {
    std::vector<std::string> pages;
    const auto gather = [&](std::string_view receipt, std::string_view rows) {
      pages.push_back(std::string(receipt) + ":" + std::string(rows));
      return absl::OkStatus();
    };
    EXPECT_THAT(monitors_.VisitPages(monitor, gather), IsOk());
    return pages;
  }

  const ScratchDirectory home_;
  const std::unique_ptr<Store> store_ = GetParam().open(home_ / "data").value();
  ResourceStore& resources_ = store_->resources();
  MonitorStore& monitors_ = store_->monitors();
  const std::string three_chunks_ = std::string(2 << 20, 'x') + "end";
};

INSTANTIATE_TEST_SUITE_P(
    Each, StoreContract,
    testing::Values(
        StoreKind{"InMemory", [](const std::string&) { return InMemoryStore(); }},
        StoreKind{"Sqlite", [](const std::string& path) { return SqliteDirectory(path)->Open(); }}),
    [](const auto& kind) { return kind.param.name; });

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

TEST_P(StoreContract, OnlyAbandonedContentIsClearedUp) {
  const int64_t published = Publish("models/a");
  const int64_t abandoned = store_->contents().AddChunk({}, "half an upload")->id;
  ASSERT_TRUE(HasChunks(abandoned));
  ASSERT_THAT(store_->contents().RemoveAbandoned(), IsOk());
  EXPECT_TRUE(HasChunks(published));
  EXPECT_FALSE(HasChunks(abandoned));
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
  EXPECT_THAT(*resources_.List("runs", "", 3), ElementsAre("Z", "a", "b2"));
  EXPECT_THAT(*resources_.List("runs", "runs/a", 9), ElementsAre("b2", "c"));
  EXPECT_THAT(*resources_.Newest("runs", 2), UnorderedElementsAre("Z", "c"));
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

TEST_P(StoreContract, AMonitorKeepsItsPagesInOrderUntilTheyAreForgotten) {
  const std::string large(9 << 20, '\0');
  ASSERT_THAT(monitors_.Commit("m", {.state = "s1", .page = {{1, "one", "rows"}}}), IsOk());
  ASSERT_THAT(monitors_.Commit("m", {.state = "s2", .page = {{2, "two", ""}}}), IsOk());
  ASSERT_THAT(monitors_.Commit("n", {.state = "t1", .page = {{1, "big", large}}}), IsOk());
  EXPECT_THAT(Pages("m"), ElementsAre("one:rows", "two:"));
  ASSERT_THAT(monitors_.Commit("m", {.state = "s3", .keep_pages_from = 2}), IsOk());
  EXPECT_THAT(Pages("m"), ElementsAre("two:"));
  EXPECT_EQ(*monitors_.State("m"), "s3");

  ASSERT_THAT(monitors_.Delete("m"), IsOk());
  EXPECT_THAT(Pages("m"), IsEmpty());
  EXPECT_TRUE(absl::IsNotFound(monitors_.State("m").status()));
  EXPECT_THAT(*monitors_.Names(), ElementsAre("n"));
  EXPECT_TRUE(Pages("n") == std::vector{"big:" + large});
}

TEST_P(StoreContract, ReadingsComeBySegmentAndSpan) {
  ASSERT_THAT(monitors_.Commit(
                  "m", {.readings = {{"", 10, "a"}, {"", 20, "b"}, {"x", 20, "x"}, {"", 30, "c"}}}),
              IsOk());
  EXPECT_THAT(*monitors_.Readings("m", {.first_start = 20, .last_start = 30, .limit = 9}),
              ElementsAre("b", "c"));
  EXPECT_THAT(*monitors_.Readings("m", {.last_start = 99, .newest_first = true, .limit = 2}),
              ElementsAre("c", "b"));
  EXPECT_THAT(*monitors_.Readings("m", {.segment = "x", .last_start = 99, .limit = 9}),
              ElementsAre("x"));
  ASSERT_THAT(monitors_.Commit("m", {.keep_readings_from = 30}), IsOk());
  EXPECT_THAT(*monitors_.Readings("m", {.last_start = 99, .limit = 9}), ElementsAre("c"));
}

TEST_P(StoreContract, AMonitorsChangeThatFailsHalfWayChangesNothing) {
  ASSERT_THAT(monitors_.Commit("m", {.state = "before", .readings = {{"", 10, "a"}}}), IsOk());
  const MonitorChange clashing = {
      .state = "after", .page = {{1, "one", "rows"}}, .readings = {{"", 10, "again"}}};
  EXPECT_FALSE(monitors_.Commit("m", clashing).ok());
  EXPECT_EQ(*monitors_.State("m"), "before");
  EXPECT_THAT(Pages("m"), IsEmpty());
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
  EXPECT_THAT(store->resources().Commit({}), is_refused);
  EXPECT_THAT(store->contents().AddChunk({}, "bytes"), is_refused);
  EXPECT_THAT(store->monitors().Names(), is_refused);
}

}  // namespace
}  // namespace rankbound::server

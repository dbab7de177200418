#ifndef RANKBOUND_TESTS_SERVER_APPLICATION_FIXTURE_H_
#define RANKBOUND_TESTS_SERVER_APPLICATION_FIXTURE_H_

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "server/app/application.h"
#include "server/app/common/json_reader.h"
#include "server/app/dataset/datasets.h"
#include "server/app/training/runs.h"
#include "tests/server/scratch_store.h"
#include "tests/support/helpers.h"

namespace rankbound::server {

// A message written as the JSON that HTTP takes: FromJson<v1::GetRunRequest>(R"({"name": "a"})").
template <typename Message>
Message FromJson(std::string_view json) {
  Message message;
  EXPECT_THAT(ParseJson(json, /*max_depth=*/32, message), IsOk());
  return message;
}

// Any request that has only to name a resource.
template <typename Request>
Request Named(const std::string& name) {
  Request request;
  request.set_name(name);
  return request;
}

// Whether `condition` comes to hold within two minutes.
inline bool Eventually(absl::FunctionRef<bool()> condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

// The whole service without its transports, on a new store and a clock that stands still
// until the test moves it.
class ApplicationFixture : public testing::Test {
 protected:
  static constexpr int64_t kStartSeconds = 1'700'000'000;

  void SetUp() override { Restart(); }
  // The application's threads may use the members of a derived fixture.
  void TearDown() override { Stop(); }

  // Starts again on the same store.
  void Restart(Limits limits = {}, AccessPolicy access = {}) {
    Stop();
    const auto now = [this] { return absl::FromUnixSeconds(seconds_ + clock_error_); };
    const auto steady = [this] { return absl::Seconds(seconds()); };
    application_ =
        Application::Create(OpenStore(), {limits, std::move(access), now, webhook_, steady})
            .value();
  }
  void Stop() { application_.reset(); }
  virtual std::unique_ptr<Store> OpenStore() { return place_.location()->Open().value(); }

  Application& app() { return *application_; }
  int64_t seconds() const { return seconds_; }
  void MoveClock(int64_t seconds) { seconds_ += seconds; }

  // Sets the clock wrong by that much, while no time passes.
  void SetClockError(int64_t seconds) { clock_error_ = seconds; }

  // Calls a streaming use case with one message, or with several:
  //   Send(app().evaluator(), &Evaluator::Evaluate, request)
  template <typename Owner, typename Result, typename Request, typename... More>
  Result Send(Owner& owner, Result (Owner::*use_case)(RequestStream<Request>&, Work&),
              const Request& first, const More&... more) {
    const std::vector<Request> later = {more...};
    auto next = later.begin();
    RequestStream<Request> requests(first, [&](Request& request) {
      if (next == later.end()) return false;
      request = *next++;
      return true;
    });
    Work work(nullptr, app().backend().memory);
    return (owner.*use_case)(requests, work);
  }

  absl::StatusOr<v1::Dataset> Upload(const std::string& id, const std::string& table) {
    v1::UploadDatasetRequest request;
    request.set_dataset_id(id);
    request.mutable_table()->set_data(table);
    return Send(app().datasets(), &Datasets::Upload, request);
  }

  // The run once it has ended, in whatever way.
  v1::Run AwaitRun(const std::string& name) {
    v1::Run run;
    EXPECT_TRUE(Eventually([&] {
      run = app().runs().Get(Named<v1::GetRunRequest>(name)).value();
      return run.done();
    }));
    return run;
  }

  absl::StatusOr<v1::Run> TrainToTheEnd(v1::CreateRunRequest request) {
    if (!request.has_seed()) request.set_seed(1);
    RB_ASSIGN_OR_RETURN(const v1::Run queued, app().runs().Create(request));
    return AwaitRun(queued.name());
  }

  const ScratchStore place_;
  // Takes effect at the next restart.
  Webhook webhook_;
  Work unlimited_;

 private:
  std::atomic<int64_t> seconds_ = kStartSeconds;
  std::atomic<int64_t> clock_error_ = 0;
  std::unique_ptr<Application> application_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_TESTS_SERVER_APPLICATION_FIXTURE_H_

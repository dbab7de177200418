// Durable appends to a monitor, over TCP on loopback, with the database on the disk that holds the
// current directory.

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "client/cpp/monitor_client.h"
#include "core/base/random.h"
#include "core/base/status.h"
#include "server/app/application.h"
#include "server/rpc/rpc_server.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rankbound {
namespace {

v1::AppendRequest DrawBatch(int64_t first, int64_t rows, int64_t segments, Random& random) {
  v1::AppendRequest request;
  request.set_name("m");
  for (int64_t row = first; row < first + rows; ++row) {
    const bool positive = random.Uniform() < 0.1;
    request.add_ids(fmt::format("order-{:012}", row));
    request.add_scores(random.Normal() + (positive ? 1.5 : 0));
    request.add_labels(positive);
    request.add_times(1.7e9 + static_cast<double>(row) / 100);
    if (segments > 0) request.add_segments(std::to_string(random.Below(segments)));
  }
  return request;
}

// A server with the monitor "m", in a directory that goes with it.
class Service {
 public:
  explicit Service(int64_t segments) {
    v1::CreateMonitorRequest create;
    create.set_monitor_id("m");
    create.mutable_settings()->set_max_segments(static_cast<int>(segments));
    create.mutable_settings()->mutable_window()->set_seconds(3600);
    client_.Create(create).value();
  }

  int64_t Append(const v1::AppendRequest& batch) const {
    return client_.Append(batch).value().accepted_count();
  }

  // Sends live rows one a call, from that many callers.
  void AppendSingly(int64_t rows, int64_t callers, bool labelled) const {
    std::atomic<int64_t> next = 0;
    std::vector<std::jthread> threads;
    threads.reserve(callers);
    for (int64_t caller = 0; caller < callers; ++caller) {
      threads.emplace_back([&, caller] {
        Random random(caller);
        for (int64_t row = next++; row < rows; row = next++) {
          v1::AppendRequest score = DrawBatch(row, 1, 0, random);
          score.clear_times();
          if (!labelled) score.clear_labels();
          Append(score);
        }
      });
    }
  }

  int64_t commits() const {
    return application_->backend().store.monitors().VersionOf("monitors/m").value().revision;
  }

 private:
  struct Directory {
    ~Directory() { std::filesystem::remove_all(path); }
    std::string path = fmt::format("monitor-benchmark-{}", getpid());
  };

  const Directory directory_;
  const std::unique_ptr<server::Application> application_ =
      server::Application::Create(server::SqliteDirectory(directory_.path)->Open().value(), {})
          .value();
  const std::unique_ptr<server::RpcServer> rpc_ =
      server::RpcServer::Start(*application_, server::ListenAddress{"127.0.0.1", 0}).value();
  const client::MonitorClient client_{
      client::Connection::To(fmt::format("127.0.0.1:{}", rpc_->port()))};
};

void DurableRows(benchmark::State& state) {
  const Service service(state.range(1));
  Random random(1);
  int64_t accepted = 0;
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    const v1::AppendRequest batch = DrawBatch(accepted, state.range(0), state.range(1), random);
    state.ResumeTiming();
    accepted += service.Append(batch);
  }
  state.SetItemsProcessed(accepted);
}

BENCHMARK(DurableRows)
    ->ArgNames({"batch", "segments"})
    ->Args({1000, 0})
    ->Args({10'000, 0})
    ->Args({10'000, 20})
    ->MinTime(2)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

// The processor time is that of the server and its callers together.
void OneRowAppends(benchmark::State& state) {
  const int64_t rows = state.range(1);
  const Service service(0);
  for ([[maybe_unused]] auto iteration : state)
    service.AppendSingly(rows, state.range(0), state.range(2) == 1);
  state.SetItemsProcessed(rows);
  state.counters["appends_a_commit"] =
      static_cast<double>(rows) / static_cast<double>(service.commits());
}

BENCHMARK(OneRowAppends)
    ->ArgNames({"callers", "rows", "labelled"})
    ->Args({1, 3000, 0})
    ->Args({32, 30'000, 0})
    ->Args({32, 30'000, 1})
    ->Iterations(1)
    ->MeasureProcessCPUTime()
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

// Few enough labels that each works out the figures of its window.
void LabelAfterScores(benchmark::State& state) {
  constexpr int64_t kScores = 90'000;
  const Service service(0);
  Random random(1);
  if (state.range(0) == 1) {
    service.AppendSingly(kScores, 32, /*labelled=*/false);
  } else {
    v1::AppendRequest scores = DrawBatch(0, kScores, 0, random);
    scores.clear_labels();
    scores.clear_times();
    service.Append(scores);
  }
  int64_t row = 0;
  for ([[maybe_unused]] auto iteration : state) {
    v1::AppendRequest label = DrawBatch(row++, 1, 0, random);
    label.clear_scores();
    label.clear_times();
    service.Append(label);
  }
}

BENCHMARK(LabelAfterScores)
    ->ArgName("sent_singly")
    ->Arg(0)
    ->Arg(1)
    ->Iterations(20)
    ->MeasureProcessCPUTime()
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

// Each earlier window has a row in each of 50 segments. The processor time includes the describing
// in the background.
void TenRowsAfterWindows(benchmark::State& state) {
  constexpr int64_t kSegments = 50;
  const Service service(kSegments);
  Random random(1);
  int64_t rows = 0;
  for (int64_t window = 1; window <= state.range(0);) {
    v1::AppendRequest history = DrawBatch(rows, 72 * kSegments, 0, random);
    for (int row = 0; row < history.scores_size(); ++row) {
      history.set_times(row, 1.7e9 - 3600 * static_cast<double>(window));
      history.add_segments(std::to_string(row % kSegments));
      if (row % kSegments == kSegments - 1) ++window;
    }
    rows += service.Append(history);
  }
  for ([[maybe_unused]] auto iteration : state) {
    rows += service.Append(DrawBatch(rows, 10, kSegments, random));
  }
}

BENCHMARK(TenRowsAfterWindows)
    ->ArgName("windows")
    ->Arg(72)
    ->Arg(7200)
    ->Iterations(300)
    ->MeasureProcessCPUTime()
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace rankbound

BENCHMARK_MAIN();

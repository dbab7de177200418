// Durable appends to a monitor, over TCP on loopback, with the database on the disk that holds the
// current directory.

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <filesystem>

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

void AppendDurably(benchmark::State& state, const std::string& directory) {
  const auto application =
      server::Application::Create(server::SqliteDirectory(directory)->Open().value(), {}).value();
  const auto rpc =
      server::RpcServer::Start(*application, server::ListenAddress{"127.0.0.1", 0}).value();
  const client::MonitorClient client(
      client::Connection::To(fmt::format("127.0.0.1:{}", rpc->port())));
  v1::CreateMonitorRequest create;
  create.set_monitor_id("m");
  create.mutable_settings()->set_max_segments(static_cast<int>(state.range(1)));
  client.Create(create).value();

  Random random(1);
  int64_t accepted = 0;
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    const v1::AppendRequest batch = DrawBatch(accepted, state.range(0), state.range(1), random);
    state.ResumeTiming();
    accepted += client.Append(batch).value().accepted_count();
  }
  state.SetItemsProcessed(accepted);
}

void DurableRows(benchmark::State& state) {
  const std::string directory = fmt::format("monitor-benchmark-{}", getpid());
  AppendDurably(state, directory);
  std::filesystem::remove_all(directory);
}

BENCHMARK(DurableRows)
    ->ArgNames({"batch", "segments"})
    ->Args({1000, 0})
    ->Args({10'000, 0})
    ->Args({10'000, 20})
    ->MinTime(2)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace rankbound

BENCHMARK_MAIN();

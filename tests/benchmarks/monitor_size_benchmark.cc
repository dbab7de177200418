// A monitor with very many waiting rows, over TCP on loopback, with a memory budget of 1.5 GB.
//
//   monitor_size_benchmark DIRECTORY scores FIRST COUNT         adds unlabelled scores
//   monitor_size_benchmark DIRECTORY labels FIRST COUNT SPAN    sends labels for earlier ones
//
// The labels start at the row FIRST, and are shuffled within each SPAN of rows.
//
// Each run starts the service on the directory, and so measures a restart too.

#include <sys/resource.h>

#include <filesystem>
#include <future>

#include "absl/strings/numbers.h"
#include "client/cpp/monitor_client.h"
#include "core/base/random.h"
#include "core/base/status.h"
#include "server/app/application.h"
#include "server/rpc/rpc_server.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rankbound {
namespace {

constexpr int64_t kBatchRows = 50'000;
constexpr double kRowsADay = 5e6;

bool IsFraud(int64_t row) { return Mix64(row) % 50 == 0; }

v1::AppendRequest Scores(int64_t first) {
  v1::AppendRequest request;
  Random random(first);
  for (int64_t row = first; row < first + kBatchRows; ++row) {
    request.add_ids(fmt::format("order-{:012}", row));
    request.add_scores(random.Normal() + (IsFraud(row) ? 1.5 : 0));
    request.add_times(1.7e9 + static_cast<double>(row) / kRowsADay * 86'400);
  }
  return request;
}

// Multiplying by a large prime visits each row of a span once.
v1::AppendRequest Labels(int64_t first, int64_t span) {
  v1::AppendRequest request;
  for (int64_t step = first; step < first + kBatchRows; ++step) {
    const int64_t row = step / span * span + step % span * 2'654'435'761 % span;
    request.add_ids(fmt::format("order-{:012}", row));
    request.add_labels(IsFraud(row));
  }
  return request;
}

double SecondsSince(absl::Time start) { return absl::ToDoubleSeconds(absl::Now() - start); }

// `span` is 0 for scores. The rate counts only the rows that were new.
void Measure(const std::string& directory, int64_t begin, int64_t end, int64_t span) {
  const bool labels = span > 0;
  const absl::Time opened = absl::Now();
  const auto application =
      server::Application::Create(server::SqliteDirectory(directory)->Open().value(),
                                  {.limits = {.memory_budget = 1'500'000'000}})
          .value();
  const auto rpc =
      server::RpcServer::Start(*application, server::ListenAddress{"127.0.0.1", 0}).value();
  const client::MonitorClient client(
      client::Connection::To(fmt::format("127.0.0.1:{}", rpc->port())));
  v1::CreateMonitorRequest create;
  create.set_monitor_id("m");
  create.set_request_id("the same on each run");
  create.mutable_settings()->mutable_wait()->set_seconds(int64_t{60} * 86'400);
  const v1::Monitor before = client.Create(create).value();
  fmt::print("started in {:.2f} s with {} rows waiting\n", SecondsSince(opened),
             before.pending_count());

  const auto draw = [&](int64_t first) { return labels ? Labels(first, span) : Scores(first); };
  const absl::Time start = absl::Now();
  double slowest = 0;
  int64_t accepted = 0;
  auto next = std::async(std::launch::async, draw, begin);
  for (int64_t first = begin; first < end; first += kBatchRows) {
    v1::AppendRequest batch = next.get();
    next = std::async(std::launch::async, draw, first + kBatchRows);
    batch.set_name("m");
    const absl::Time sent = absl::Now();
    const v1::AppendResponse response = client.Append(batch).value();
    accepted += response.accepted_count() - response.unmatched_count();
    slowest = std::max(slowest, SecondsSince(sent));
  }
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{} {} at {:.0f} a second; slowest batch {:.2f} s; peak memory {} MB; disk {} MB\n",
             accepted, labels ? "labels" : "scores",
             static_cast<double>(accepted) / SecondsSince(start), slowest,
             usage.ru_maxrss * 1024 / 1'000'000,
             std::filesystem::file_size(directory + "/rankbound.db") / 1'000'000);
}

}  // namespace
}  // namespace rankbound

int main(int argc, char** argv) {
  int64_t first = 0;
  int64_t count = 0;
  int64_t span = 0;
  const std::string_view kind = argc > 2 ? argv[2] : "";
  const bool is_known =
      (kind == "scores" && argc == 5) ||
      (kind == "labels" && argc == 6 && absl::SimpleAtoi(argv[5], &span) && span > 0);
  if (!is_known || !absl::SimpleAtoi(argv[3], &first) || !absl::SimpleAtoi(argv[4], &count)) {
    fmt::print(stderr,
               "usage: monitor_size_benchmark DIRECTORY scores|labels FIRST COUNT [SPAN]\n");
    return 2;
  }
  rankbound::Measure(argv[1], first, first + count, span);
}

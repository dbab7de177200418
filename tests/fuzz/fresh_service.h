#ifndef RANKBOUND_TESTS_FUZZ_FRESH_SERVICE_H_
#define RANKBOUND_TESTS_FUZZ_FRESH_SERVICE_H_

#include <simdjson.h>

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>
#include <string_view>

#include "absl/strings/str_split.h"
#include "server/http/router.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rankbound::server {

inline constexpr char kSmallTable[] =
    "label,a,b,kind\n1,0.9,1e9,x\n0,0.1,0,y\n1,0.4,3,y\n0,0.5,2,x\n1,0.7,2,x\n0,0.2,1,y\n";

// An empty service in memory, with small limits, called through its HTTP routes but with no socket.
// It aborts on an internal error, and on a response that is not valid JSON.
class FreshService {
 public:
  FreshService()
      : application_(Application::Create(InMemoryStore().value(), {SmallLimits()}).value()),
        router_(*application_) {}

  // `line` is such as "POST /v1/evaluate?label=y". Returns whether the call succeeded.
  bool Call(const std::string& line, std::string_view body) {
    const std::vector<std::string> words = absl::StrSplit(line, absl::ByAnyChar(" ?&"));
    if (words.size() < 2) return false;
    HttpRequest request(application_->backend().memory);
    request.content_type = "application/json";
    for (size_t word = 2; word < words.size(); ++word) {
      request.query.push_back(absl::StrSplit(words[word], absl::MaxSplits('=', 1)));
    }
    const auto route = router_.Match(words[0], words[1], request.id);
    if (!route.ok() || (!body.empty() && !request.body.Append(body).ok())) return false;

    // Work that ignores this deadline shows up as a time-out of the fuzzer.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
    Work work(
        [&] {
          return std::chrono::steady_clock::now() < deadline ? absl::OkStatus()
                                                             : absl::CancelledError("enough");
        },
        application_->backend().memory);
    const absl::StatusOr<HttpResponse> result = (*route)->handler(request, work);
    Check(result.ok() ? *result : HttpResponse::FromError(result.status()));
    return result.ok();
  }

 private:
  static Limits SmallLimits() {
    return {.table = {.max_table_bytes = 1 << 20, .max_rows = 10'000, .max_columns = 200},
            .memory_budget = 256 << 20};
  }

  static void Check(const HttpResponse& response) {
    simdjson::dom::parser parser;
    const bool is_json = response.content_type == "application/json";
    if (response.status != 500 &&
        (!is_json || parser.parse(response.body).error() == simdjson::SUCCESS)) {
      return;
    }
    std::cerr << response.body;
    std::abort();
  }

  std::unique_ptr<Application> application_;
  Router router_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_TESTS_FUZZ_FRESH_SERVICE_H_

#ifndef RANKBOUND_SERVER_APP_COMMON_STREAM_H_
#define RANKBOUND_SERVER_APP_COMMON_STREAM_H_

#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/base/status.h"
#include "core/base/work.h"

namespace rankbound::server {

// Arrays that a caller in the same process keeps, unchanged, until its call ends. They take the
// place of RawArrays.
struct LentArrays {
  std::span<const uint8_t> labels;
  std::vector<std::span<const double>> scores;
};

// The messages of one call. The first holds the options, and later ones only more data. A unary
// call is a stream of one message, so both kinds share a use case.
template <typename Request>
class RequestStream {
 public:
  // Fills in the next message, or returns false at the end. A broken stream is an error, never an
  // early end.
  using Reader = std::function<absl::StatusOr<bool>(Request&)>;

  explicit RequestStream(const Request& first, Reader read_next = nullptr,
                         const LentArrays* lent = nullptr)
      : first_(first), read_next_(std::move(read_next)), lent_(lent) {}

  const Request& first() const { return first_; }
  // Null unless the caller lends some.
  const LentArrays* lent() const { return lent_; }

  // Has `check` approve each message before it is visited.
  void Require(std::function<absl::Status(const Request&)> check) { check_ = std::move(check); }

  // Visits every message, the first included, and stops at the first error. Call it once.
  absl::Status ForEach(absl::FunctionRef<absl::Status(const Request&)> visit) {
    if (check_) RB_RETURN_IF_ERROR(check_(first_));
    RB_RETURN_IF_ERROR(visit(first_));
    for (Request next; read_next_;) {
      RB_ASSIGN_OR_RETURN(const bool more, read_next_(next));
      if (!more) break;
      if (check_) RB_RETURN_IF_ERROR(check_(next));
      RB_RETURN_IF_ERROR(visit(next));
    }
    return absl::OkStatus();
  }

 private:
  const Request& first_;
  Reader read_next_;
  const LentArrays* lent_;
  std::function<absl::Status(const Request&)> check_;
};

// Sends one message of a streamed response. Keep each to about 1 MiB.
template <typename Response>
using ResponseSink = absl::FunctionRef<absl::Status(const Response&)>;

// A sink that gathers the pieces into one response, for a unary call.
template <typename Response>
auto MergeInto(Response& whole, Work& work) {
  return [&whole, &work](const Response& piece) {
    // Such a response is mostly doubles. Each is held in an array that grows by doubling, and then
    // as text on the way out.
    constexpr size_t kBytesPerDouble = 3 * sizeof(double) + sizeof("1.2345678901234567e-123");
    RB_RETURN_IF_ERROR(
        work.Reserve(piece.ByteSizeLong() * kBytesPerDouble / sizeof(double), "the response"));
    whole.MergeFrom(piece);
    return absl::OkStatus();
  };
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_COMMON_STREAM_H_

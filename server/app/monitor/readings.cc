#include "server/app/monitor/readings.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "core/base/status.h"

namespace rankbound::server {
namespace {

constexpr int64_t kEndOfTime = int64_t{1} << 60;

Micros MicrosOfTimestamp(const google::protobuf::Timestamp& time) {
  return std::clamp<int64_t>(time.seconds(), 0, kEndOfTime / 1'000'000) * 1'000'000 +
         time.nanos() / 1000;
}

absl::StatusOr<ReadingRange> RangeAskedFor(const v1::ListReadingsRequest& request,
                                           const MonitorRules& rules) {
  constexpr int kMostReadings = 10'000;
  if (request.page_size() < 0) return InvalidArgument("page_size must not be negative");
  ReadingRange range = {
      .segment = request.segment(),
      .first_start = rules.WindowStart(MicrosOfTimestamp(request.start_time())),
      .last_start = request.has_end_time() ? MicrosOfTimestamp(request.end_time()) : kEndOfTime,
      .newest_first = request.newest_first(),
      .limit =
          request.page_size() == 0 ? kMostReadings : std::min(request.page_size(), kMostReadings)};
  // A token is the start of the first window of its page.
  if (!request.page_token().empty() &&
      !absl::SimpleAtoi(request.page_token(),
                        range.newest_first ? &range.last_start : &range.first_start)) {
    return InvalidArgument("page_token {} is not from this list", Quoted(request.page_token()));
  }
  return range;
}

}  // namespace

absl::StatusOr<v1::ListReadingsResponse> PageOfReadings(const v1::ListReadingsRequest& request,
                                                        const std::string& name,
                                                        const MonitorRules& rules,
                                                        const std::optional<v1::Reading>& open,
                                                        MonitorStore& store) {
  RB_ASSIGN_OR_RETURN(ReadingRange range, RangeAskedFor(request, rules));
  const int64_t page_size = range.limit++;  // One more shows whether a next page exists.
  const Micros open_start = open.has_value() ? MicrosOfTimestamp(open->window_start()) : kEndOfTime;
  const bool show_open =
      open.has_value() && range.first_start <= open_start && open_start <= range.last_start;
  // The open window may have been closed and stored since it was read.
  range.last_start = std::min(range.last_start, open_start - 1);
  RB_ASSIGN_OR_RETURN(const auto bodies, store.Readings(name, range));

  v1::ListReadingsResponse response;
  if (show_open && range.newest_first) *response.add_readings() = *open;
  for (const std::string& body : bodies) {
    if (!response.add_readings()->ParseFromString(body)) {
      return Error(absl::StatusCode::kDataLoss, "a stored reading of {} is damaged", name);
    }
  }
  if (show_open && !range.newest_first) *response.add_readings() = *open;
  while (response.readings_size() > page_size) {
    const v1::Reading& last = *response.readings().rbegin();
    response.set_next_page_token(std::to_string(MicrosOfTimestamp(last.window_start())));
    response.mutable_readings()->RemoveLast();
  }
  return response;
}

}  // namespace rankbound::server

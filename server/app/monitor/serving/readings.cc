#include "server/app/monitor/serving/readings.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "core/base/status.h"
#include "server/app/common/paging.h"
#include "server/app/monitor/serving/challenger.h"
#include "server/app/monitor/serving/track_reading.h"
#include "server/app/monitor/serving/wording.h"

namespace rankbound::server {
namespace {

// The places, in rising order, of the windows on the page. Sets the token of the next.
absl::StatusOr<std::vector<size_t>> PlacesAskedFor(const v1::ListReadingsRequest& request,
                                                   const MonitorState& state, uint32_t number,
                                                   v1::ListReadingsResponse& response) {
  constexpr int kMostReadings = 10'000;
  if (request.page_size() < 0) return InvalidArgument("page_size must not be negative");
  const size_t page_size =
      request.page_size() == 0 ? kMostReadings : std::min(request.page_size(), kMostReadings);
  Micros first = MicrosOfTimestamp(request.start_time());
  Micros last = request.has_end_time() ? MicrosOfTimestamp(request.end_time()) : kEndOfTime;
  // A token is the start of the first window of its page.
  if (!request.page_token().empty() &&
      !absl::SimpleAtoi(request.page_token(), request.newest_first() ? &last : &first)) {
    return InvalidArgument("page_token {} is not from this list", Quoted(request.page_token()));
  }
  std::vector<size_t> places;
  for (size_t step = 0; step < state.windows.size(); ++step) {
    const size_t place = request.newest_first() ? state.windows.size() - 1 - step : step;
    const Window& window = *state.windows[place];
    const Micros start = window.index() * state.rules.window;
    if (start + state.rules.window <= first || start > last || !window.Find(number)) continue;
    if (places.size() == page_size) {
      response.set_next_page_token(std::to_string(start));
      break;
    }
    places.push_back(place);
  }
  std::sort(places.begin(), places.end());
  return places;
}

// The evidence before the first judged window came over as a whole. What it was after each window
// is known only from the readings of the first format.
void ShowFirstFormat(const v1::Reading& stored, v1::Reading& reading) {
  reading.clear_auc();
  if (stored.has_auc()) reading.set_auc(stored.auc());
  reading.set_lower(stored.lower());
  reading.set_upper(stored.upper());
  reading.set_alarm(stored.alarm());
  reading.set_auc_alarm(stored.alarm());
  reading.clear_alarm_time();
  if (stored.alarm()) *reading.mutable_alarm_time() = stored.alarm_time();
  reading.set_acknowledged(stored.acknowledged());
}

// The response has a reading for each of `places`, in their order.
void AddLeads(const std::string& name, const std::vector<size_t>& places, const MonitorState& state,
              LeadWalk walk, v1::ListReadingsResponse& response) {
  size_t passed = 0;
  for (int index = 0; index < response.readings_size(); ++index) {
    bool has_scored = false;
    while (passed <= places[index]) has_scored = walk.Pass(*state.windows[passed++]);
    const std::optional<double> recent = walk.lead().Recent();
    if (!has_scored || !recent) continue;
    v1::RecentLead& lead = *response.mutable_readings(index)->add_leads();
    lead.set_challenger(name);
    lead.set_lead(*recent);
  }
}

// Each belongs to the page that has the track's last window before it.
void AddAcknowledgements(const std::vector<size_t>& places, const MonitorState& state,
                         uint32_t number, v1::ListReadingsResponse& response) {
  if (places.empty()) return;
  size_t later = places.back() + 1;
  while (later < state.windows.size() && !state.windows[later]->Find(number)) ++later;
  for (const auto& noted : state.book().tracks(static_cast<int>(number)).acknowledgements()) {
    if (noted.next_window() <= state.windows[places.front()]->index() ||
        (later < state.windows.size() && noted.next_window() > state.windows[later]->index())) {
      continue;
    }
    v1::Acknowledgement& shown = *response.add_acknowledgements();
    *shown.mutable_time() = TimestampOf(noted.time());
    *shown.mutable_window_end() = TimestampOf(noted.next_window() * state.rules.window);
    shown.set_restart(noted.restart());
  }
}

}  // namespace

absl::StatusOr<v1::ListReadingsResponse> PageOfReadings(const v1::ListReadingsRequest& request,
                                                        const MonitorState& state, Micros now,
                                                        Work& work) {
  // Leaves room for the rest of the response in one gRPC message.
  constexpr size_t kMostBytes = 3 << 20;
  v1::ListReadingsResponse response;
  RB_ASSIGN_OR_RETURN(const uint32_t number, state.TrackOf(request.segment()));
  RB_ASSIGN_OR_RETURN(const auto places, PlacesAskedFor(request, state, number, response));
  StreamFindings findings;
  if (number > 0) {
    TrackWalk overall(state, 0, now, findings);
    for (const auto& window : state.windows) overall.Pass(*window);
  }
  TrackWalk walk(state, number, now, findings);
  PageMemory memory(work);
  size_t passed = 0;
  for (const size_t place : places) {
    while (passed <= place) walk.Pass(*state.windows[passed++]);
    const Window& window = *state.windows[place];
    v1::Reading& reading = *response.add_readings() = ReadingSoFar(walk);
    DescribeWindow(walk, place, reading);
    *reading.mutable_time() =
        TimestampOf(reading.window_complete() ? (window.index() + 1) * state.rules.window
                                              : window.stored().newest_row_time());
    const stored::WindowTrack& track = *window.Find(number);
    if (track.has_first_format()) ShowFirstFormat(track.first_format(), reading);
    RB_RETURN_IF_ERROR(memory.Add(reading.ByteSizeLong()));
  }
  if (number == 0) {
    for (const std::string& name : state.record.monitor().settings().challengers())
      AddLeads(name, places, state, LeadWalk(name, state, findings, now), response);
  }
  AddAcknowledgements(places, state, number, response);
  auto& readings = *response.mutable_readings();
  if (request.newest_first()) std::reverse(readings.pointer_begin(), readings.pointer_end());
  for (size_t bytes = response.ByteSizeLong(); bytes > kMostBytes; readings.RemoveLast()) {
    bytes -= readings.rbegin()->ByteSizeLong();
    response.set_next_page_token(
        std::to_string(MicrosOfTimestamp(readings.rbegin()->window_start())));
  }
  ExplainReadings(state.record.monitor(), state.rules, response);
  return response;
}

}  // namespace rankbound::server

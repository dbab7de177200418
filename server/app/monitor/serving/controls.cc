#include "server/app/monitor/serving/controls.h"

#include <algorithm>

#include "server/app/model/model_store.h"
#include "server/app/monitor/serving/description.h"
#include "server/report/monitor_notes.h"

namespace rankbound::server {
namespace {

absl::StatusOr<v1::MonitorSettings> UpdatedSettings(const v1::UpdateMonitorRequest& request,
                                                    const Backend& backend,
                                                    v1::MonitorSettings settings) {
  if (request.has_floor()) settings.set_floor(request.floor());
  if (!request.floor_model().empty()) {
    RB_ASSIGN_OR_RETURN(const double floor,
                        FloorOfModel(request.floor_model(), request.has_floor(), backend));
    settings.set_floor(floor);
  }
  if (request.has_warning_level()) settings.set_warning_level(request.warning_level());
  if (settings.warning_level() == 0) settings.clear_warning_level();
  if (request.has_wait()) *settings.mutable_wait() = request.wait();
  if (request.has_hold()) *settings.mutable_hold() = request.hold();
  if (request.has_retention()) *settings.mutable_retention() = request.retention();
  if (request.has_silence()) *settings.mutable_silence() = request.silence();
  if (request.has_max_segments()) settings.set_max_segments(request.max_segments());
  for (const std::string& name : request.challengers()) {
    const auto& known = settings.challengers();
    if (std::find(known.begin(), known.end(), name) == known.end()) settings.add_challengers(name);
  }
  return CompleteSettings(std::move(settings), backend.limits);
}

// Complete windows have been seen, so a level chosen now cannot be tested on them.
int64_t FirstWindowToJudgeAnew(const MonitorState& state, Micros now) {
  const stored::Book& book = state.book();
  int64_t first = std::max(book.tracks(0).past().next_window(), book.first_judged_window());
  for (size_t place = 0; place < state.windows.size(); ++place) {
    const int64_t index = state.windows[place]->index();
    if (index < first) continue;
    if (!state.IsComplete(place, now)) break;
    first = index + 1;
  }
  return std::max(first, book.levels().rbegin()->first_window());
}

// Calls `visit` with each track and its latest reading.
template <typename Visitor>
void VisitTracks(const v1::Monitor& described, MonitorState& state, Visitor visit) {
  visit(*state.book().mutable_tracks(0), described.overall());
  for (const v1::Reading& reading : described.segments()) {
    visit(*state.book().mutable_tracks(static_cast<int>(*state.TrackOf(reading.segment()))),
          reading);
  }
}

}  // namespace

absl::StatusOr<double> FloorOfModel(const std::string& model, bool floor_is_given,
                                    const Backend& backend) {
  if (floor_is_given) return InvalidArgument("give `floor` or `floor_model`, not both");
  RB_ASSIGN_OR_RETURN(const v1::Model stored, ModelStore(backend).Get(model));
  // An imported file may carry the certificate of another model.
  if (!stored.has_certificate() || stored.certificate().model_digest() != stored.digest()) {
    return InvalidArgument("{} has no certificate of its own; certify it, or give `floor`",
                           stored.name());
  }
  const double bound = stored.certificate().auc_lower_bound();
  if (bound > 0 && bound < 1) return bound;
  return InvalidArgument("the certificate of {} has the bound {}, which is no floor; give `floor`",
                         stored.name(), bound);
}

absl::StatusOr<std::vector<std::string>> UpdateSettings(const v1::UpdateMonitorRequest& request,
                                                        const Backend& backend, Micros now,
                                                        MonitorState& state) {
  const v1::MonitorSettings before = state.record.monitor().settings();
  RB_ASSIGN_OR_RETURN(const v1::MonitorSettings after, UpdatedSettings(request, backend, before));
  stored::Book& book = state.book();
  if (after.max_segments() < book.tracks_size() - 1) {
    return InvalidArgument("`max_segments` cannot be {}, because the rows of {} name {} already",
                           after.max_segments(), state.name(), book.tracks_size() - 1);
  }
  const int64_t first = FirstWindowToJudgeAnew(state, now);
  *state.record.mutable_monitor()->mutable_settings() = after;
  RB_ASSIGN_OR_RETURN(state.rules, MonitorRules::From(after));

  const stored::Levels levels = LevelsOf(after, first);
  if (levels.SerializeAsString() != LevelsOf(before, first).SerializeAsString()) {
    if (book.levels().rbegin()->first_window() == first) book.mutable_levels()->RemoveLast();
    *book.add_levels() = levels;
    book.clear_announced_time();  // So that the next alarm is news.
    for (auto& window : state.windows) {
      if (window->index() >= first) window = std::make_shared<Window>(window->stored(), book);
    }
  }
  std::optional<google::protobuf::Timestamp> from;
  if (first > 0) from = TimestampOf(first * state.rules.window);
  return EffectsOfUpdate(before, after, from);
}

absl::Status AcknowledgeAlarms(const v1::AcknowledgeAlarmRequest& request, Micros now,
                               MonitorState& state) {
  RB_RETURN_IF_ERROR(state.TrackOf(request.segment()).status());
  // The rows that are here were scored before the restart, even if their labels are yet to come.
  // A row from a fast clock does not put the restart off.
  int64_t next =
      std::max(state.book().tracks(0).past().next_window(), state.book().first_judged_window());
  for (const auto& window : state.windows) {
    if (window->index() <= state.rules.WindowOf(now)) next = std::max(next, window->index() + 1);
  }
  VisitTracks(DescribeMonitor(state, now), state,
              [&](stored::BookTrack& track, const v1::Reading& reading) {
                if (request.has_segment() && track.segment() != request.segment()) return;
                track.set_acknowledged(reading.alarm() && !request.restart());
                if (!request.restart() || !(reading.alarm() || reading.warning())) return;
                state.book().clear_announced_time();  // So that the next alarm is news.
                const Micros fired = MicrosOfTimestamp(reading.alarm_time());
                const int64_t restart = std::max(next, state.rules.WindowOf(fired) + 1);
                if (track.restarts().empty() || *track.restarts().rbegin() < restart) {
                  track.add_restarts(restart);
                }
              });
  return absl::OkStatus();
}

void RememberAlarms(const v1::Monitor& described, MonitorState& state) {
  VisitTracks(described, state, [](stored::BookTrack& track, const v1::Reading& reading) {
    if (!reading.alarm()) track.set_acknowledged(false);
  });
}

}  // namespace rankbound::server

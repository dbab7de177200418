#include "server/app/monitor/serving/controls.h"

#include <algorithm>

#include "server/app/model/model_store.h"
#include "server/app/monitor/serving/causes.h"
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
  if (request.has_floor() || !request.floor_model().empty()) settings.clear_floor_from_stream();
  // A monitor from before this setting has it off.
  settings.set_shift_size(request.has_shift_size() ? request.shift_size() : settings.shift_size());
  if (request.has_max_weight()) settings.set_max_weight(request.max_weight());
  if (request.has_max_positive_weight())
    settings.set_max_positive_weight(request.max_positive_weight());
  if (!request.promote().empty()) {
    auto& names = *settings.mutable_challengers();
    const auto promoted = std::find(names.begin(), names.end(), request.promote());
    if (promoted == names.end() && settings.champion() != request.promote()) {
      return InvalidArgument("`promote` names {}, which is not one of the monitor's challengers",
                             Quoted(request.promote()));
    }
    if (promoted != names.end()) names.erase(promoted);
    settings.set_champion(request.promote());
  }
  if (request.has_warning_level()) settings.set_warning_level(request.warning_level());
  if (settings.warning_level() == 0) settings.clear_warning_level();
  if (request.has_wait()) *settings.mutable_wait() = request.wait();
  if (request.has_hold()) *settings.mutable_hold() = request.hold();
  if (request.has_retention()) *settings.mutable_retention() = request.retention();
  if (request.has_silence()) *settings.mutable_silence() = request.silence();
  if (request.has_max_segments()) settings.set_max_segments(request.max_segments());
  for (const std::string& name : request.challengers()) {
    if (name == settings.champion())
      return InvalidArgument("{} is the champion, so it cannot be a challenger", Quoted(name));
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
  for (stored::BookTrack& track : *state.book().mutable_tracks()) {
    for (const auto& reading : track.is_version() ? described.versions() : described.segments()) {
      if (reading.segment() + reading.version() == track.segment()) visit(track, reading);
    }
  }
}

void NoteAcknowledgement(Micros now, int64_t next_window, bool restart, stored::BookTrack& track) {
  if (std::ranges::any_of(track.acknowledgements(), [&](const stored::Acknowledgement& each) {
        return each.next_window() == next_window && each.restart() == restart;
      })) {
    return;
  }
  stored::Acknowledgement& noted = *track.add_acknowledgements();
  noted.set_time(now);
  noted.set_next_window(next_window);
  noted.set_restart(restart);
}

// A row's scores have fixed places, so a promoted challenger leaves its place free for the next.
void PlaceChallengers(const v1::MonitorSettings& after, Micros now, MonitorState& state) {
  stored::Book& book = state.book();
  if (after.champion().empty()) return;
  std::vector<std::string> places = state.ChallengerPlaces();
  for (std::string& name : places) {
    if (std::ranges::count(after.challengers(), name) == 0) name.clear();
  }
  while (book.challenger_starts_size() < kMostChallengers) book.add_challenger_starts(0);
  // A lead over the old champion says nothing about the new one.
  if (after.champion() != state.record.monitor().settings().champion()) {
    std::ranges::fill(*book.mutable_challenger_starts(), state.NextWindow(now));
    book.clear_past_leads();
  }
  for (const std::string& name : after.challengers()) {
    if (std::ranges::count(places, name) > 0) continue;
    const auto place = static_cast<int>(std::ranges::find(places, "") - places.begin());
    if (place < std::ssize(places)) book.set_challenger_starts(place, state.NextWindow(now));
    if (place < book.past_leads_size()) book.mutable_past_leads(place)->Clear();
    (place < std::ssize(places) ? places[place] : places.emplace_back()) = name;
  }
  book.mutable_challenger_places()->Assign(places.begin(), places.end());
}

// The rows that stand for the weighted ones are drawn under the caps.
absl::Status ChangeCaps(const v1::MonitorSettings& after, MonitorState& state,
                        MonitorChange& change) {
  const stored::Book& book = state.book();
  const WeightCaps caps = WeightCaps::Of(after);
  if (book.heaviest_other() > caps.of_others * (1 + 1e-6) ||
      book.heaviest_positive() > caps.of_positives * (1 + 1e-6)) {
    return InvalidArgument(
        "`max_weight` is too low: the monitor has had a positive row that weighs {}, and another "
        "row that weighs {}",
        book.heaviest_positive(), book.heaviest_other());
  }
  if (!state.record.monitor().has_weights()) return absl::OkStatus();
  std::vector<stored::Window> changed;
  for (const auto& window : state.windows) {
    if (window->index() < book.first_window_with_rows()) continue;
    changed.push_back(window->stored());
    changed.back().set_outdatings(changed.back().outdatings() + 1);
  }
  state.PutWindows(std::move(changed), change);
  return absl::OkStatus();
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
                                                        MonitorState& state,
                                                        MonitorChange& change) {
  const v1::MonitorSettings before = state.record.monitor().settings();
  RB_ASSIGN_OR_RETURN(const v1::MonitorSettings after, UpdatedSettings(request, backend, before));
  stored::Book& book = state.book();
  const auto segments =
      std::ranges::count(book.tracks(), false, &stored::BookTrack::is_version) - 1;
  if (after.max_segments() < segments) {
    return InvalidArgument("`max_segments` cannot be {}, because the rows of {} name {} already",
                           after.max_segments(), state.name(), segments);
  }
  if (request.has_labels_complete_time()) {
    if (MicrosOfTimestamp(request.labels_complete_time()) > now)
      return InvalidArgument("`labels_complete_time` cannot lie in the future");
    *state.record.mutable_monitor()->mutable_labels_complete_time() =
        request.labels_complete_time();
    book.set_labels_complete_stated(now);
  }
  if (request.has_max_weight() || request.has_max_positive_weight())
    RB_RETURN_IF_ERROR(ChangeCaps(after, state, change));
  if (const int64_t next = state.NextWindow(now);
      request.new_reference() && std::ranges::count(book.reference_starts(), next) == 0) {
    book.add_reference_starts(next);
  }
  PlaceChallengers(after, now, state);

  const int64_t first = FirstWindowToJudgeAnew(state, now);
  *state.record.mutable_monitor()->mutable_settings() = after;
  RB_ASSIGN_OR_RETURN(state.rules, MonitorRules::From(state.record));

  const stored::Levels levels = LevelsOf(after, first);
  if (levels.SerializeAsString() != LevelsOf(before, first).SerializeAsString()) {
    if (book.levels().rbegin()->first_window() == first) book.mutable_levels()->RemoveLast();
    *book.add_levels() = levels;
    book.clear_announced_time();  // So that the next alarm is news.
  }
  std::optional<google::protobuf::Timestamp> from;
  if (first > 0) from = TimestampOf(first * state.rules.window);
  return EffectsOfUpdate(request, before, after, from);
}

absl::Status AcknowledgeAlarms(const v1::AcknowledgeAlarmRequest& request, Micros now,
                               MonitorState& state) {
  RB_RETURN_IF_ERROR(state.TrackOf(request.segment()).status());
  // The rows that are here were scored before the restart, even if their labels are yet to come.
  const int64_t next = state.NextWindow(now);
  VisitTracks(DescribeMonitor(state, now), state,
              [&](stored::BookTrack& track, const v1::Reading& reading) {
                if (request.has_segment() && track.segment() != request.segment()) return;
                const bool is_on = reading.alarm() || reading.has_score_shift();
                if (is_on && !request.restart() && !track.acknowledged())
                  NoteAcknowledgement(now, next, /*restart=*/false, track);
                track.set_acknowledged(is_on && !request.restart());
                if (!request.restart() || !(is_on || reading.warning())) return;
                state.book().clear_announced_time();  // So that the next alarm is news.
                const Micros fired = MicrosOfTimestamp(reading.alarm_time());
                const int64_t restart = std::max(next, state.rules.WindowOf(fired) + 1);
                if (track.restarts().empty() || *track.restarts().rbegin() < restart) {
                  track.add_restarts(restart);
                  NoteAcknowledgement(now, restart, /*restart=*/true, track);
                }
              });
  return absl::OkStatus();
}

void RememberAlarms(const v1::Monitor& described, MonitorState& state) {
  VisitTracks(described, state, [](stored::BookTrack& track, const v1::Reading& reading) {
    if (!reading.alarm() && !reading.has_score_shift()) track.set_acknowledged(false);
  });
  // Nobody has seen a new alarm yet, even if another on the same rows was acknowledged.
  for (const v1::StateCause* cause : RememberCauses(described, state.book())) {
    for (stored::BookTrack& track : *state.book().mutable_tracks()) {
      if (track.segment() == cause->segment() + cause->version()) track.set_acknowledged(false);
    }
  }
}

}  // namespace rankbound::server

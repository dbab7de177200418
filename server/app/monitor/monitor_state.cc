#include "server/app/monitor/monitor_state.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/table/spellings.h"
#include "server/store/lease_store.h"

namespace rankbound::server {

stored::Levels LevelsOf(const v1::MonitorSettings& settings, int64_t first_window) {
  const size_t limits = LimitsOf(settings).value_or(std::vector<FigureLimit>()).size();
  stored::Levels levels;
  levels.set_first_window(first_window);
  levels.set_floor(settings.floor());
  levels.set_warning_level(settings.warning_level());
  levels.set_floor_from_stream(settings.floor_from_stream());
  levels.set_budget(BudgetOfDetector(static_cast<double>(settings.false_alarm_budget()), limits,
                                     settings.max_segments()));
  return levels;
}

absl::StatusOr<MonitorState> MonitorState::New(const v1::Monitor& monitor,
                                               const std::string& request_id) {
  stored::MonitorState record;
  *record.mutable_monitor() = monitor;
  record.set_request_id(request_id);
  record.mutable_book()->add_tracks();
  record.mutable_book()->set_seed(RandomPositiveId());
  *record.mutable_book()->add_levels() = LevelsOf(monitor.settings(), 0);
  return From(std::move(record), {.version = {.lineage = RandomPositiveId()}}, nullptr,
              [](int64_t) { return absl::OkStatus(); });
}

absl::StatusOr<MonitorState> MonitorState::From(stored::MonitorState record, StoredMonitor loaded,
                                                const MonitorState* earlier,
                                                absl::FunctionRef<absl::Status(int64_t)> charge) {
  RB_ASSIGN_OR_RETURN(const MonitorRules rules, MonitorRules::From(record));
  MonitorState state = {loaded.version.revision, std::move(record), rules};
  state.lineage = loaded.version.lineage;
  const stored::Book& book = state.book();
  if (book.tracks().empty() || book.levels().empty()) return DamagedMonitor(state.name());
  RB_RETURN_IF_ERROR(charge(state.FixedBytes() - (earlier == nullptr ? 0 : earlier->FixedBytes())));

  std::vector<WindowList::Element> windows;
  if (earlier != nullptr) state.windows = earlier->windows;
  state.windows.TakeFirst(state.windows.PlaceOf(loaded.first_window));
  for (std::string& body : loaded.windows) {
    stored::Window window;
    if (!window.ParseFromString(std::exchange(body, {})) || window.tracks().empty()) {
      return DamagedMonitor(state.name());
    }
    const auto made = std::make_shared<Window>(std::move(window));
    RB_RETURN_IF_ERROR(charge(made->bytes()));
    windows.push_back(made);
  }
  state.windows.Put(windows);
  if (state.record.has_window_count() && state.record.window_count() != std::ssize(state.windows)) {
    return DamagedMonitor(state.name());
  }

  for (const stored::IdRun& run : book.runs()) {
    auto& filter = state.filters[run.number()];
    if (earlier != nullptr && earlier->filters.contains(run.number())) {
      filter = earlier->filters.at(run.number());
      continue;
    }
    filter = std::make_shared<KeyFilter>(std::move(loaded.filters[run.number()]));
    if (!filter->is_whole()) return DamagedMonitor(state.name());
    RB_RETURN_IF_ERROR(charge(std::ssize(filter->bytes())));
  }
  return state;
}

// Not measured each time, so that an acknowledgement or a tick never needs more memory.
int64_t MonitorState::FixedBytes() const { return 16'000 + 4'000 * int64_t{book().tracks_size()}; }

int64_t MonitorState::Bytes() const {
  int64_t bytes = FixedBytes() + windows.bytes();
  for (const auto& [number, filter] : filters) bytes += std::ssize(filter->bytes());
  return bytes;
}

std::vector<std::string> MonitorState::ChallengerPlaces() const {
  const auto& names = book().challenger_places().empty() ? record.monitor().settings().challengers()
                                                         : book().challenger_places();
  return {names.begin(), names.end()};
}

absl::StatusOr<uint32_t> MonitorState::TrackOf(const std::string& segment) const {
  const std::string canonical = CanonicalValue(segment);
  for (const bool is_version : {false, true}) {
    for (const bool is_exact : {true, false}) {
      for (int number = 0; number < book().tracks_size(); ++number) {
        const stored::BookTrack& track = book().tracks(number);
        if (track.is_version() != is_version) continue;
        if (is_exact ? track.segment() == segment
                     : number > 0 && CanonicalValue(track.segment()) == canonical) {
          return number;
        }
      }
    }
  }
  return Error(absl::StatusCode::kNotFound, "{} has no segment {}", name(), Quoted(segment));
}

TrackKind MonitorState::KindOfTrack(uint32_t number) const {
  if (number == 0) return TrackKind::kAllRows;
  return book().tracks(static_cast<int>(number)).is_version() ? TrackKind::kVersion
                                                              : TrackKind::kSegment;
}

void MonitorState::PutWindows(std::vector<stored::Window> changed, MonitorChange& change) {
  std::vector<WindowList::Element> made;
  made.reserve(changed.size());
  for (stored::Window& window : changed) {
    change.windows.push_back({window.index(), window.SerializeAsString()});
    made.push_back(std::make_shared<Window>(std::move(window)));
  }
  windows.Put(made);
}

int64_t MonitorState::NextWindow(Micros now) const {
  const int64_t after_past =
      std::max(book().tracks(0).past().next_window(), book().first_judged_window());
  const size_t later = windows.PlaceOf(rules.WindowOf(now) + 1);
  return later == 0 ? after_past : std::max(after_past, windows[later - 1]->index() + 1);
}

bool MonitorState::IsComplete(size_t place, Micros now) const {
  const Window& window = *windows[place];
  return window.PhaseAt(now, rules).final &&
         (place + 1 < windows.size() || now >= window.stored().last_score_arrival() + rules.wait);
}

int64_t MonitorState::WaitingRows(Micros now) const {
  int64_t rows = 0;
  for (const auto& window : windows) {
    if (window->PhaseAt(now, rules).waiting) rows += window->counts().unlabelled();
  }
  return rows;
}

int64_t MonitorState::UnmatchedRows() const {
  int64_t rows = 0;
  for (const stored::UnmatchedDay& day : book().unmatched()) rows += day.rows();
  return rows;
}

bool MonitorState::HasTimeToWait(Micros time, Micros now) const {
  const Window* window = FindWindow(rules.WindowOf(time));
  // A clock that is ahead must make no score late.
  const Micros trusted = std::min(now, book().trusted_time());
  return window == nullptr || trusted < window->CloseTime(rules) + rules.wait + rules.retention;
}

bool MonitorState::Keeps(Micros time, bool has_score) const {
  if (time < 0) return false;
  if (has_score) return rules.WindowOf(time) >= book().first_window_with_rows();
  return !book().unmatched().empty() && time / kDay >= book().unmatched(0).day();
}

}  // namespace rankbound::server

#ifndef RANKBOUND_SERVER_APP_MONITOR_MONITOR_STATE_H_
#define RANKBOUND_SERVER_APP_MONITOR_MONITOR_STATE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/monitor/key_filter.h"
#include "core/monitor/monitor_row.h"
#include "server/app/monitor/window.h"
#include "server/app/monitor/window_list.h"
#include "server/store/errors.h"
#include "server/store/monitor_store.h"

namespace rankbound::server {

// How windows are judged from `first_window` on.
stored::Levels LevelsOf(const v1::MonitorSettings& settings, int64_t first_window);

// One revision of a monitor: all but its rows and ids, which stay in the store. A copy shares the
// windows and the filters, so a change works on a copy, which takes over once it is stored.
struct MonitorState {
  // `monitor` has a name, complete settings and a creation time.
  static absl::StatusOr<MonitorState> New(const v1::Monitor& monitor,
                                          const std::string& request_id);
  // `record` is the parsed state of `loaded`. If that has only what changed since an `earlier`
  // revision, the rest is shared with it. `charge` approves the bytes of each new part.
  static absl::StatusOr<MonitorState> From(stored::MonitorState record, StoredMonitor loaded,
                                           const MonitorState* earlier,
                                           absl::FunctionRef<absl::Status(int64_t)> charge);

  const std::string& name() const { return record.monitor().name(); }
  const stored::Book& book() const { return record.book(); }
  stored::Book& book() { return *record.mutable_book(); }
  MonitorVersion version() const { return {lineage, revision}; }
  // In memory, with its description. The first leaves out the windows and the filters.
  int64_t FixedBytes() const;
  int64_t Bytes() const;

  // The challenger at each place of a row's scores after the first, or nothing for a free place.
  std::vector<std::string> ChallengerPlaces() const;

  // The segment of that name, or else the version. NOT_FOUND if there is neither.
  absl::StatusOr<uint32_t> TrackOf(const std::string& segment) const;
  TrackKind KindOfTrack(uint32_t number) const;
  Delta DeltaOfTrack(uint32_t number) const {
    return DeltaOfBand(KindOfTrack(number), rules.delta, rules.max_segments);
  }
  // Null if it has no rows.
  const Window* FindWindow(int64_t index) const { return windows.Find(index); }
  // Adds or replaces them, here and in `change`. They come in order of index.
  void PutWindows(std::vector<stored::Window> changed, MonitorChange& change);

  // The index after that of the newest window. A row from a fast clock does not put it off.
  int64_t NextWindow(Micros now) const;

  // Whether the window at that place in `windows` is final, and the stream has left it.
  bool IsComplete(size_t place, Micros now) const;
  // Whether the background has something to work out for it.
  bool NeedsFigures(const Window& window, Micros now) const {
    return window.index() >= book().first_window_with_rows() &&
           (window.lags() || now >= window.ProfileDueTime(rules));
  }

  int64_t WaitingRows(Micros now) const;
  int64_t UnmatchedRows() const;
  // Whether a row of that time is within the retention.
  bool Keeps(Micros time, bool has_score) const;
  // Whether an unlabelled score of that time may still set its window waiting.
  bool HasTimeToWait(Micros time, Micros now) const;

  int64_t revision = 0;
  stored::MonitorState record;
  MonitorRules rules;
  WindowList windows;
  std::map<int64_t, std::shared_ptr<const KeyFilter>> filters;  // By the number of their run.
  int64_t lineage = 0;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_MONITOR_STATE_H_

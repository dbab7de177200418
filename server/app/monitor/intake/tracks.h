#ifndef RANKBOUND_SERVER_APP_MONITOR_INTAKE_TRACKS_H_
#define RANKBOUND_SERVER_APP_MONITOR_INTAKE_TRACKS_H_

#include "server/app/monitor/intake/batch.h"
#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

inline constexpr size_t kLongestTrackName = 100;  // In bytes.

// Turns a batch's segments and versions into the numbers of a monitor's tracks.
class TrackNumbers {
 public:
  // Adds to `state` the tracks that there is room for, and to `batch` a warning about the rest.
  TrackNumbers(Batch& batch, MonitorState& state);

  // `row` has the batch's numbers, and gets the monitor's. False if it lacks a track of its own.
  bool Renumber(MonitorRow& row) const;

 private:
  struct Place {
    uint32_t track = 0;
    bool is_own = true;
  };

  // One for each of `names`, after one for the rows with no name. What has no room gets track 0.
  static std::vector<Place> PlacesOf(const std::vector<std::string>& names, bool are_versions,
                                     int most, Batch& batch, stored::Book& book);
  void PlaceVersions(Batch& batch, MonitorState& state);

  std::vector<Place> segments_;
  std::vector<Place> versions_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_INTAKE_TRACKS_H_

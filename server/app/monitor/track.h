#ifndef RANKBOUND_SERVER_APP_MONITOR_TRACK_H_
#define RANKBOUND_SERVER_APP_MONITOR_TRACK_H_

#include <optional>
#include <string>
#include <vector>

#include "core/sequential/block_builder.h"
#include "core/sequential/change_detector.h"
#include "core/sequential/confidence_sequence.h"
#include "server/app/monitor/rules.h"
#include "server/app/monitor/stored.pb.h"

namespace rankbound::server {

// The evidence of all of a monitor's rows, or of one segment's. Not thread-safe.
class Track {
 public:
  // A new track is one whose stored form has only its segment.
  Track(const MonitorRules& rules, const stored::Track& stored);

  stored::Track Save() const;

  const std::string& segment() const { return segment_; }
  bool alarm() const { return alarm_time_.has_value(); }
  bool window_is_empty() const { return window_rows() + window_unlabelled_ == 0; }
  int64_t window_rows() const {
    return std::ssize(window_positives_) + std::ssize(window_negatives_);
  }

  void Enter(const LedgerRow& row);
  // Puts a row that has entered back into the open window, after a restart.
  void AddToWindow(const LedgerRow& row);
  void Acknowledge(bool restart);

  // With the last complete window. Its cost does not grow with the stream.
  v1::Reading Latest(Micros time);
  // With the open window, which it sorts if rows have entered since the last call.
  v1::Reading WithOpenWindow(Micros time);
  v1::Reading CloseWindow(Micros window_start);

 private:
  // Fills in everything but the window.
  void DescribeAllTimes(Micros time, v1::Reading& reading);
  v1::Reading DescribeWindow(Micros window_start) const;

  MonitorRules rules_;
  std::string segment_;
  BlockBuilder blocks_;
  ConfidenceSequence sequence_;
  ChangeDetector detector_;
  std::optional<Micros> alarm_time_;
  bool acknowledged_;
  int64_t unlabelled_;

  std::vector<double> window_positives_;
  std::vector<double> window_negatives_;
  int64_t window_unlabelled_;
  v1::Reading last_complete_;

  std::optional<Interval> cached_interval_;
  std::optional<v1::Reading> cached_window_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_TRACK_H_

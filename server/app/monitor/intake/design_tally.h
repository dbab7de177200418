#ifndef RANKBOUND_SERVER_APP_MONITOR_INTAKE_DESIGN_TALLY_H_
#define RANKBOUND_SERVER_APP_MONITOR_INTAKE_DESIGN_TALLY_H_

#include <optional>
#include <vector>

#include "server/app/monitor/intake/batch.h"
#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

// Notes what the rows of a batch show of how they were sampled, once they are joined: only then
// does a weight meet its class, or a score its label.
class DesignTally {
 public:
  DesignTally(Batch& batch, MonitorState& state)
      : batch_(batch), state_(state), caps_(WeightCaps::Of(state.record.monitor().settings())) {}

  // `row` has a score, and goes into its window.
  void Add(const MonitorRow& row);
  // Refuses a weight above its cap, warns of copies, and brings the monitor's record up to date.
  // Call it before the windows are edited.
  absl::Status Finish();

 private:
  absl::Status RefuseOverweight() const;

  Batch& batch_;
  MonitorState& state_;
  const WeightCaps caps_;
  std::optional<MonitorRow> overweight_;
  bool has_subjects_ = false;
  bool has_weights_ = false;
  double heaviest_positive_ = 0;
  double heaviest_other_ = 0;
  // Of the labelled rows that nothing but their scores could show to be copies.
  std::vector<double> scores_;
  std::vector<uint8_t> labels_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_INTAKE_DESIGN_TALLY_H_

#ifndef RANKBOUND_SERVER_REPORT_MONITOR_NOTES_H_
#define RANKBOUND_SERVER_REPORT_MONITOR_NOTES_H_

#include <optional>
#include <string>
#include <vector>

#include "rankbound/v1/monitor.pb.h"

// The sentences that tell a monitor's user what to watch out for.
namespace rankbound::server {

// What limits the monitor's figures.
std::vector<std::string> NotesOf(const v1::Monitor& monitor);

// About the rows of a batch that were not taken, or not as the caller may think.
std::vector<std::string> WarningsOf(const v1::AppendResponse& response);
std::string RepeatedBatchWarning();
std::string ReusedRequestIdWarning();
// `skipped_rows` is 0 if the batch only starts like an earlier one.
std::string GrowingFileWarning(int64_t skipped_rows);

// What becomes of the evidence. New levels hold for the windows from `from` on, or for all.
std::vector<std::string> EffectsOfUpdate(const v1::UpdateMonitorRequest& request,
                                         const v1::MonitorSettings& before,
                                         const v1::MonitorSettings& after,
                                         const std::optional<google::protobuf::Timestamp>& from);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_MONITOR_NOTES_H_

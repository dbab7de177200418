#include "server/app/monitor/intake/batch_builder.h"

#include <algorithm>
#include <cmath>

namespace rankbound::server {

BatchBuilder::BatchBuilder(const BatchDialect& dialect, size_t scorer, const Backend& backend,
                           Work& work)
    : dialect_(dialect),
      scorer_(scorer),
      limits_(backend.limits),
      work_(work),
      latest_seconds_(static_cast<double>(absl::ToUnixSeconds(backend.now() + absl::Hours(24)))) {}

absl::Status BatchBuilder::Expect(size_t rows, size_t id_bytes) {
  // A batch becomes one run of ids, which must have fewer than 2^24 blocks.
  const int64_t most = std::min<int64_t>(limits_.max_pending_labels, 100'000'000);
  if (std::cmp_greater(size() + rows, most)) {
    return ResourceExhausted(
        "a batch may have at most {} rows (the server's --max-pending-labels); send several", most);
  }
  // A growing vector holds up to three times its rows.
  const size_t bytes = 3 * rows * (sizeof(MonitorRow) + sizeof(std::string)) + id_bytes;
  return work_.Reserve(static_cast<int64_t>(bytes), "the batch's rows");
}

absl::Status BatchBuilder::Add(const IncomingRow& incoming) {
  const auto& [id, scores, positive, seconds, segment] = incoming;
  MonitorRow row = {.scores = scores, .has_id = !id.empty()};
  bool has_any_score = false;
  for (double& score : row.scores) {
    score = std::isnan(score) ? NAN : score + 0.0;  // Folds -0 into 0.
    has_any_score |= !std::isnan(score);
  }
  if (!has_any_score && !positive) return InvalidArgument("there is neither a score nor a label");
  if (id.empty() && scorer_ > 0) {
    return InvalidArgument("a challenger's score needs an id, by which it joins the champion's");
  }
  if (id.empty() && !(row.has_score() && positive)) {
    return InvalidArgument("a {} needs an id, by which its {} can be joined to it",
                           positive ? "label without a score" : "score without a label",
                           positive ? "score" : "label");
  }
  if (positive) row.label = *positive ? MonitorRow::Label::kPositive : MonitorRow::Label::kNegative;
  if (row.has_score()) {
    RB_ASSIGN_OR_RETURN(row.segment, SegmentNumber(segment));
  }
  if (row.has_score() && seconds) {
    if (!(*seconds >= 0 && *seconds <= latest_seconds_)) {
      return InvalidArgument(
          "the time is {} seconds from 1970, which is before then or more than a day ahead of the "
          "server's clock; check its unit",
          *seconds);
    }
    row.time = std::llround(*seconds * 1e6);
  }
  if (row.has_id) {
    row.key = dialect_.KeyOf(id);
    batch_.ids.emplace_back(id);
  }
  batch_.rows.push_back(row);
  return absl::OkStatus();
}

absl::StatusOr<uint32_t> BatchBuilder::SegmentNumber(std::string_view segment) {
  if (segment.empty()) return 0;
  const auto found = segment_numbers_.find(absl::string_view(segment.data(), segment.size()));
  if (found != segment_numbers_.end()) return found->second;
  if (segment.size() > 100) {
    return InvalidArgument("the segment {} is longer than 100 bytes", Quoted(segment));
  }
  if (std::ssize(batch_.segments) >= limits_.max_monitor_segments) {
    return InvalidArgument(
        "the rows name more than {} segments (the server's --max-monitor-segments)",
        limits_.max_monitor_segments);
  }
  batch_.segments.emplace_back(segment);
  return segment_numbers_[batch_.segments.back()] = batch_.segments.size();
}

Batch BatchBuilder::Finish(const std::string& request_id) {
  batch_.request_id = request_id;
  return std::move(batch_);
}

}  // namespace rankbound::server

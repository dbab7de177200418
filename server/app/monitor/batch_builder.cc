#include "server/app/monitor/batch_builder.h"

#include <bit>
#include <cmath>

#include "absl/container/flat_hash_set.h"
#include "core/base/random.h"

namespace rankbound::server {
namespace {

// Rows without ids cannot be told from a repeat one by one, but a whole batch can: independent rows
// never give the same twenty different scores twice.
std::optional<std::string> ContentMark(const Batch& batch) {
  constexpr size_t kTellingScores = 20;
  absl::flat_hash_set<double> scores;
  uint64_t sum = 0;
  for (const LedgerRow& row : batch.rows) {
    if (!row.Is(LedgerRow::kNeedsKey)) continue;
    if (scores.size() < kTellingScores) scores.insert(row.score);
    const uint64_t segment =
        row.segment == 0 ? 0 : RowKey::OfId(batch.segments[row.segment - 1]).low;
    sum += Mix64(Mix64(Mix64(std::bit_cast<uint64_t>(row.score)) + row.flags + segment) +
                 static_cast<uint64_t>(row.order.time));
  }
  // With even one id, the other rows may be a repeat while that one is new.
  if (scores.size() < kTellingScores || !batch.ids.empty()) return std::nullopt;
  return fmt::format("rows:{:016x}", sum);
}

}  // namespace

BatchBuilder::BatchBuilder(const Backend& backend, Work& work)
    : limits_(backend.limits),
      work_(work),
      latest_seconds_(static_cast<double>(absl::ToUnixSeconds(backend.now() + absl::Hours(24)))) {}

absl::Status BatchBuilder::Expect(size_t rows, size_t id_bytes) {
  if (std::cmp_greater(size() + rows, limits_.max_pending_labels)) {
    return ResourceExhausted(
        "a batch may have at most {} rows (the server's --max-pending-labels); send several",
        limits_.max_pending_labels);
  }
  // A growing vector holds up to three times its rows.
  const size_t bytes = 3 * rows * (sizeof(LedgerRow) + sizeof(std::string)) + id_bytes;
  return work_.Reserve(static_cast<int64_t>(bytes), "the batch's rows");
}

absl::Status BatchBuilder::Add(const IncomingRow& incoming) {
  const auto& [id, score, positive, seconds, segment] = incoming;
  if (!score && !positive) return InvalidArgument("there is neither a score nor a label");
  if (id.empty() && !(score && positive)) {
    return InvalidArgument("a {} needs an id, by which its {} can be joined to it",
                           score ? "score without a label" : "label without a score",
                           score ? "label" : "score");
  }
  LedgerRow row = {.flags = LedgerRow::kNeedsTime};
  if (positive) row.flags |= LedgerRow::kHasLabel | (*positive ? LedgerRow::kPositive : 0U);
  if (score) {
    if (std::isnan(*score)) return InvalidArgument("the score is NaN; leave the row out");
    row.flags |= LedgerRow::kHasScore;
    row.score = *score + 0.0;  // Folds -0 into 0.
    RB_ASSIGN_OR_RETURN(row.segment, SegmentNumber(segment));
  }
  if (score && seconds) {
    if (!(*seconds >= 0 && *seconds <= latest_seconds_)) {
      return InvalidArgument(
          "the time is {} seconds from 1970, which is before then or more than a day ahead of the "
          "server's clock; check its unit",
          *seconds);
    }
    row.order.time = std::llround(*seconds * 1e6);
    row.flags &= ~LedgerRow::kNeedsTime;
  }
  if (id.empty()) {
    row.flags |= LedgerRow::kNeedsKey;
  } else {
    row.order.key = RowKey::OfId(id);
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
  if (!request_id.empty()) batch_.marks.push_back("request:" + request_id);
  if (std::optional<std::string> mark = ContentMark(batch_)) batch_.marks.push_back(*mark);
  return std::move(batch_);
}

}  // namespace rankbound::server

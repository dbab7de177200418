#ifndef RANKBOUND_SERVER_APP_MONITOR_INTAKE_BATCH_BUILDER_H_
#define RANKBOUND_SERVER_APP_MONITOR_INTAKE_BATCH_BUILDER_H_

#include <optional>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "server/app/monitor/intake/batch.h"

namespace rankbound::server {

// One row as a caller gave it, in arrays or in a table.
struct IncomingRow {
  std::string_view id;
  decltype(MonitorRow::scores) scores = MonitorRow().scores;
  // It came with a cell for the score of the batch's scorer, so NaN there is a missing score.
  bool should_have_score = false;
  std::optional<bool> positive;
  std::optional<double> seconds;
  std::optional<double> weight;  // NaN for an empty cell.
  uint64_t subject = 0;
  bool subject_is_a_guess = false;
  std::string_view segment;
  std::string_view version;
};

// MonitorRow::subject, from a cell or from its IdHash. Stored rows depend on them.
uint64_t SubjectOfName(std::string_view name);
uint64_t SubjectOfHash(double hash);

// Checks rows one by one and gathers them into a batch.
class BatchBuilder {
 public:
  BatchBuilder(const BatchDialect& dialect, size_t scorer, const Backend& backend, Work& work);

  const BatchDialect& dialect() const { return dialect_; }
  // Whose the batch's plain scores are: 0 for the champion.
  size_t scorer() const { return scorer_; }

  // Call it before adding that many more rows.
  absl::Status Expect(size_t rows, size_t id_bytes);
  // A refusal leaves naming the row to the caller.
  absl::Status Add(const IncomingRow& incoming);
  void Warn(std::string warning) { batch_.warnings.push_back(std::move(warning)); }
  size_t size() const { return batch_.rows.size(); }

  Batch Finish(const v1::AppendRequest& first);

 private:
  using Numbers = absl::flat_hash_map<std::string, uint32_t>;

  absl::Status CheckCanBeJoined(const IncomingRow& incoming, const MonitorRow& row) const;
  absl::Status TakeWeight(double weight, MonitorRow& row) const;
  absl::Status TakePlace(const IncomingRow& incoming, MonitorRow& row);
  absl::StatusOr<uint32_t> NumberOf(std::string_view name, std::vector<std::string>& names,
                                    Numbers& numbers);

  const BatchDialect& dialect_;
  const size_t scorer_;
  const Limits& limits_;
  Work& work_;
  const double latest_seconds_;
  Batch batch_;
  Numbers segment_numbers_;
  Numbers version_numbers_;
  int64_t missing_challenger_scores_ = 0;
};

// Adds the rows of the table that the requests carry.
absl::Status AddTableRows(RequestStream<v1::AppendRequest>& requests, const Backend& backend,
                          Work& work, BatchBuilder& builder);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_INTAKE_BATCH_BUILDER_H_

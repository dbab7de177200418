#ifndef RANKBOUND_SERVER_APP_MODEL_PREDICTION_GUARD_H_
#define RANKBOUND_SERVER_APP_MODEL_PREDICTION_GUARD_H_

#include <optional>
#include <string>
#include <vector>

#include <span>
#include <utility>
#include "absl/status/statusor.h"
#include "core/certify/row_fingerprint.h"
#include "core/model/empty_columns.h"
#include "core/model/scoring.h"
#include "rankbound/v1/model.pb.h"
#include "server/app/common/stream.h"
#include "server/app/model/model_file.h"
#include "server/app/model/row_scorer.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {

// Stands between the scores and the caller, for what only a whole table shows: that a column is
// empty, and that the model was trained on its rows. It holds answers back, up to a few megabytes,
// while either may yet change them. The arguments must outlive it.
class PredictionGuard {
 public:
  static absl::StatusOr<PredictionGuard> Create(const LoadedModel& loaded,
                                                const v1::PredictRequest& request,
                                                ResponseSink<v1::PredictResponse> send, Work& work);

  // Watches the model's label column, if the table has it.
  void Bind(ColumnBinder& binder);
  // Call it for each batch, before its answers are added.
  absl::Status Inspect(const RoleTable& table, FeatureBatch& batch);
  absl::Status Add(v1::PredictResponse answer);
  // Sends what need not wait for later rows.
  absl::Status Release();
  absl::Status Finish();

 private:
  PredictionGuard(const LoadedModel& loaded, const v1::PredictRequest& request,
                  ResponseSink<v1::PredictResponse> send, Work& work);

  absl::Status SendHeld(bool is_last);
  void Mark(bool has_training_rows, std::string& csv);

  const v1::ModelFile& file_;
  const v1::PredictRequest& request_;
  const ResponseSink<v1::PredictResponse> send_;
  Work& work_;
  EmptyColumns empty_;
  std::optional<TrainingRowWatch> watch_;
  std::optional<Slot> label_;
  // Whether the CSV has the column that marks training data. It is settled with the header.
  std::optional<bool> is_marked_;
  bool has_sent_header_ = false;
  std::vector<std::pair<v1::PredictResponse, Work::Lease>> held_;
  size_t held_bytes_ = 0;
};

// For held-out rows that `predict` would refuse. Their certificate holds, but for rows like them.
std::optional<std::string> EmptyColumnsWarning(const v1::ModelFile& file,
                                               std::span<const Column> columns);

// Whether a sample of the rows shows training rows. `columns` are as for ScoreMatrix.
absl::StatusOr<bool> ShowsTrainingRows(const LoadedModel& loaded, const NumberMatrix& matrix,
                                       std::span<const uint32_t> columns, Work& work);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_PREDICTION_GUARD_H_

#include "server/app/model/prediction_guard.h"

#include <algorithm>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "core/base/status.h"
#include "core/table/labels.h"
#include "core/table/text.h"
#include "server/app/model/labelled_data.h"
#include "server/report/notices.h"

namespace rankbound::server {
namespace {

constexpr size_t kMostHeldBytes = 8 << 20;

std::vector<EmptyColumns::Watched> ColumnsToWatch(const v1::ModelFile& file,
                                                  const Header& allowed) {
  // For a file that does not say. It then takes 132 empty rows to refuse a column.
  constexpr double kUnknownShare = 0.9;
  std::vector<EmptyColumns::Watched> watched;
  absl::flat_hash_set<std::string_view> seen;
  for (const v1::Feature& feature : file.features()) {
    if (!seen.insert(feature.column()).second) continue;
    if (allowed.size() > 0 && allowed.Has(feature.column())) continue;
    watched.push_back(
        {feature.column(), feature.has_missing_share() ? feature.missing_share() : kUnknownShare});
  }
  return watched;
}

std::vector<uint8_t> ClassesOf(const Column& labels, const std::string& positive) {
  const std::string wanted = CanonicalLabel(positive);
  std::vector<uint8_t> of_value;
  for (const std::string& value : labels.values)
    of_value.push_back(CanonicalLabel(value) == wanted);
  std::vector<uint8_t> of_row;
  for (const uint32_t code : labels.codes)
    of_row.push_back(code != Column::kMissing && of_value[code]);
  return of_row;
}

}  // namespace

PredictionGuard::PredictionGuard(const LoadedModel& loaded, const v1::PredictRequest& request,
                                 ResponseSink<v1::PredictResponse> send, Work& work)
    : file_(loaded.file),
      request_(request),
      send_(send),
      work_(work),
      empty_(ColumnsToWatch(
          file_, Header({request.allow_empty().begin(), request.allow_empty().end()}))) {}

absl::StatusOr<PredictionGuard> PredictionGuard::Create(const LoadedModel& loaded,
                                                        const v1::PredictRequest& request,
                                                        ResponseSink<v1::PredictResponse> send,
                                                        Work& work) {
  PredictionGuard guard(loaded, request, send, work);
  if (loaded.file.has_training_rows()) {
    RB_ASSIGN_OR_RETURN(RowFingerprint fingerprint, FingerprintOf(loaded.file.training_rows()));
    guard.watch_.emplace(std::move(fingerprint), ColumnNamesOf(loaded.model));
  }
  // Scores with no label and no id beside them cannot be evaluated.
  if (!request.csv() || request.keep().empty() || !guard.watch_) guard.is_marked_ = false;
  return guard;
}

void PredictionGuard::Bind(ColumnBinder& binder) {
  if (!watch_ || file_.label().empty() || !binder.header().Has(file_.label())) return;
  if (const absl::StatusOr<size_t> index = binder.header().Find(file_.label()); index.ok())
    label_ = binder.Watch(*index, ReadAs::kCategory);
}

absl::Status PredictionGuard::Inspect(const RoleTable& table, FeatureBatch& batch) {
  empty_.Count(batch.columns);
  if (!watch_) return absl::OkStatus();
  // The cells are only lent.
  Examples rows{.columns = std::move(batch.columns)};
  if (file_.has_sparse_features()) rows.sparse = std::move(batch.sparse);
  if (label_) rows.is_positive = ClassesOf(table[*label_], file_.positive());
  absl::Status status = watch_->Add(rows, table.row_count, work_);
  batch.columns = std::move(rows.columns);
  if (rows.sparse) batch.sparse = *std::move(rows.sparse);
  return status;
}

absl::Status PredictionGuard::Add(v1::PredictResponse answer) {
  DetailWarnings(answer);
  const size_t bytes = answer.ByteSizeLong();
  RB_ASSIGN_OR_RETURN(Work::Lease lease, work_.Borrow(bytes, "the scores"));
  held_.emplace_back(std::move(answer), std::move(lease));
  held_bytes_ += bytes;
  return held_bytes_ >= kMostHeldBytes ? SendHeld(/*is_last=*/false) : absl::OkStatus();
}

// Rows with labels are there to be evaluated, and nobody waits for the first of them.
absl::Status PredictionGuard::Release() {
  const bool must_wait = (!is_marked_ && label_) || !empty_.Check().ok();
  return must_wait || held_.empty() ? absl::OkStatus() : SendHeld(/*is_last=*/false);
}

absl::Status PredictionGuard::Finish() {
  RB_RETURN_IF_ERROR(empty_.Check());
  RB_RETURN_IF_ERROR(SendHeld(/*is_last=*/true));
  if (!watch_ || !watch_->HasSeenTrainingRows()) return absl::OkStatus();
  v1::PredictResponse last;
  last.set_has_training_rows(true);
  if (request_.csv()) {
    last.add_warnings(fmt::format(
        "The model was trained on rows of this table, so their scores look better than the model "
        "is. {}",
        *is_marked_ ? "The last column says so, and evaluate gives such a table no guarantee."
                    : "Do not evaluate the model on them."));
  }
  DetailWarnings(last);
  return send_(last);
}

absl::Status PredictionGuard::SendHeld(bool is_last) {
  const bool has_training_rows = is_marked_.value_or(true) && watch_->HasSeenTrainingRows();
  if (!is_marked_) {
    // Rows that are still to come may be training rows.
    const Header kept({request_.keep().begin(), request_.keep().end()});
    is_marked_ = has_training_rows || (!is_last && label_ && kept.Has(file_.label()));
  }
  held_bytes_ = 0;
  for (auto& [answer, lease] : std::exchange(held_, {})) {
    for (std::string& csv : *answer.mutable_csv()) {
      if (*is_marked_) Mark(has_training_rows, csv);
    }
    RB_RETURN_IF_ERROR(send_(answer));
  }
  return absl::OkStatus();
}

// It is about the table and not the row: the fingerprint knows only some of the training rows, so
// the others must not pass for fresh ones. The inspection of a table knows both of these names.
void PredictionGuard::Mark(bool has_training_rows, std::string& csv) {
  std::string marked;
  bool is_quoted = false;
  for (const char c : csv) {
    is_quoted ^= c == '"';
    if (c == '\n' && !is_quoted) {
      if (std::exchange(has_sent_header_, true)) {
        marked += has_training_rows ? ",yes" : ",no";
      } else {
        const Header kept({request_.keep().begin(), request_.keep().end()});
        marked += kept.Has("training_data") ? ",in_training_set" : ",training_data";
      }
    }
    marked += c;
  }
  csv = std::move(marked);
}

std::optional<std::string> EmptyColumnsWarning(const v1::ModelFile& file,
                                               std::span<const Column> columns) {
  EmptyColumns empty(ColumnsToWatch(file, Header(std::vector<std::string>())));
  empty.Count(columns);
  const std::vector<std::string> names = empty.Found();
  if (names.empty()) return std::nullopt;
  return fmt::format(
      "The model needs the column{} {}, but no held-out row has a value there. The certificate is "
      "about rows with that gap, so check for a new name or a failed join.",
      names.size() == 1 ? "" : "s", QuotedList(names));
}

absl::StatusOr<bool> ShowsTrainingRows(const LoadedModel& loaded, const NumberMatrix& matrix,
                                       std::span<const uint32_t> columns, Work& work) {
  constexpr double kRowsToLookUp = 200;
  if (!loaded.file.has_training_rows() || matrix.rows < EmptyColumns::kLeastRows) return false;
  RB_ASSIGN_OR_RETURN(RowFingerprint fingerprint, FingerprintOf(loaded.file.training_rows()));
  const auto rows = static_cast<size_t>(
      std::min(static_cast<double>(matrix.rows), kRowsToLookUp / fingerprint.sampled_share));
  Examples sample;
  std::vector<std::string> names;
  absl::flat_hash_set<uint32_t> seen;
  for (size_t index = 0; index < columns.size(); ++index) {
    if (!seen.insert(columns[index]).second) continue;
    Column& column = sample.columns.emplace_back();
    column.name = names.emplace_back(loaded.model.features[index].column);
    for (size_t step = 0; step < rows; ++step)
      column.numbers.push_back(matrix.At(step * matrix.rows / rows, columns[index]));
  }
  TrainingRowWatch watch(std::move(fingerprint), std::move(names));
  RB_RETURN_IF_ERROR(watch.Add(sample, rows, work));
  return watch.HasSeenTrainingRows();
}

}  // namespace rankbound::server

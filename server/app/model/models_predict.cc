#include <algorithm>
#include <cmath>

#include "core/model/scoring.h"
#include "core/model/unknown_categories.h"
#include "core/table/text.h"
#include "server/app/model/labelled_data.h"
#include "server/app/model/model_store.h"
#include "server/app/model/models.h"
#include "server/app/model/numbered_columns.h"
#include "server/app/table/role_reader.h"
#include "server/report/notices.h"

namespace rankbound::server {
namespace {

constexpr size_t kAnswerBytes = 1 << 20;
constexpr int kMostKeptColumns = 1000;

// Scores batches of rows.
class Predictor {
 public:
  Predictor(const Model& model, const v1::PredictRequest& request,
            ResponseSink<v1::PredictResponse> send, Work& work)
      : model_(model),
        request_(request),
        wanted_(ColumnsOf(model)),
        send_(send),
        work_(work),
        unknown_(model) {}

  const std::vector<WantedColumn>& wanted() const { return wanted_; }

  absl::Status Bind(ColumnBinder& binder) {
    RB_ASSIGN_OR_RETURN(features_, binder.BindFeatures(wanted_));
    bool score_is_taken = false;
    for (const std::string& name : request_.keep()) {
      RB_ASSIGN_OR_RETURN(const size_t index, binder.header().Find(name));
      const std::string found = binder.header().name(index);
      RB_ASSIGN_OR_RETURN(
          const std::optional<Slot> slot,
          binder.BindIfNamed(name, ReadAs::kText, ColumnBinder::Cells::kMayBeMissing));
      if (!slot) return InvalidArgument("`keep` needs the name of a column");
      binder.Spell(*slot, ColumnBinder::Spelling::Kind::kAsWritten);
      kept_.push_back(*slot);
      score_is_taken |= FoldCase(found) == "score";
      AppendCsvCell(found, csv_);
      csv_ += ',';
    }
    csv_ += score_is_taken ? "model_score\n" : "score\n";
    return absl::OkStatus();
  }

  absl::Status Answer(RoleTable table) {
    for (std::string& warning : table.warnings) answer_.add_warnings(std::move(warning));
    if (table.row_count == 0) return absl::OkStatus();
    const std::vector<Column> features = table.TakeColumns(features_, wanted_);
    const std::vector<Column> kept = table.TakeColumns(kept_, {});
    unknown_.Count(features);
    RB_ASSIGN_OR_RETURN(
        const Work::Lease lease,
        work_.Borrow((sizeof(double) + sizeof(uint32_t)) * table.row_count, "the scores"));
    RB_ASSIGN_OR_RETURN(const std::vector<double> scores,
                        ScoreRows(model_, features, FirstRows(table.row_count, 0).rows, work_));
    for (size_t row = 0; row < scores.size(); ++row) {
      AddRow(kept, row, scores[row]);
      if (pending_bytes_ >= kAnswerBytes) RB_RETURN_IF_ERROR(Flush());
    }
    return Flush();
  }

  absl::Status Finish() {
    for (const std::string& warning : unknown_.Warnings()) answer_.add_warnings(warning);
    return answer_.warnings().empty() ? absl::OkStatus() : Flush();
  }

 private:
  void AddRow(std::span<const Column> kept, size_t row, double score) {
    if (request_.csv()) {
      for (const Column& column : kept) {
        AppendCsvCell(column.text(row), csv_);
        csv_ += ',';
      }
      // Not fmt::format_to: clang 19 cannot link it against Debian's fmt.
      csv_ += fmt::format("{}\n", score);
      pending_bytes_ = csv_.size();
      return;
    }
    for (const Column& column : kept) {
      answer_.add_kept_cells(std::string(column.text(row)));
      pending_bytes_ += column.text(row).size() + 2;
    }
    answer_.add_scores(score);
    pending_bytes_ += sizeof(double);
  }

  absl::Status Flush() {
    if (request_.csv()) answer_.add_csv(std::exchange(csv_, {}));
    pending_bytes_ = 0;
    DetailWarnings(answer_);
    return send_(std::exchange(answer_, {}));
  }

  const Model& model_;
  const v1::PredictRequest& request_;
  const std::vector<WantedColumn> wanted_;
  const ResponseSink<v1::PredictResponse> send_;
  Work& work_;
  std::vector<Slot> features_;
  std::vector<Slot> kept_;
  UnknownCategories unknown_;
  v1::PredictResponse answer_;
  std::string csv_;
  size_t pending_bytes_ = 0;
};

}  // namespace

absl::Status Models::Predict(RequestStream<v1::PredictRequest>& requests,
                             ResponseSink<v1::PredictResponse> send, Work& work) {
  const v1::PredictRequest& first = requests.first();
  if (first.keep_size() > kMostKeptColumns) {
    return InvalidArgument("`keep` names {} columns; the most is {}", first.keep_size(),
                           kMostKeptColumns);
  }
  RB_ASSIGN_OR_RETURN(const LoadedModel loaded, ModelStore(backend_).Load(first.name(), work));
  Predictor predictor(loaded.model, first, send, work);
  RB_ASSIGN_OR_RETURN(TableOptions options, OptionsOf(first.table(), backend_));
  for (const std::string& word : loaded.model.missing_values)
    options.missing_values.push_back(word);
  ExpectColumns(predictor.wanted(), options);
  options.keeps_blank_rows = true;
  const auto bind = [&](ColumnBinder& binder) {
    v1::CertifiedData data;
    DescribeNumberedColumns(binder.header(), data);
    if (auto shifted = ShiftedColumnsWarning(loaded, data)) binder.Warn(*std::move(shifted));
    return predictor.Bind(binder);
  };
  RoleReader reader(std::move(options), bind, backend_, work);
  RB_RETURN_IF_ERROR(requests.ForEach([&](const v1::PredictRequest& request) {
    return VisitBytes(request.table(), backend_, [&](std::string_view bytes) {
      RB_RETURN_IF_ERROR(reader.Feed(bytes));
      return predictor.Answer(reader.TakeRows());
    });
  }));
  RB_ASSIGN_OR_RETURN(RoleTable rest, reader.Finish());
  RB_RETURN_IF_ERROR(predictor.Answer(std::move(rest)));
  return predictor.Finish();
}

}  // namespace rankbound::server

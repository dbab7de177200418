#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "core/base/status.h"
#include "core/model/unknown_categories.h"
#include "core/table/text.h"
#include "server/app/model/labelled_data.h"
#include "server/app/model/model_store.h"
#include "server/app/model/models.h"
#include "server/app/model/numbered_columns.h"
#include "server/app/model/prediction_guard.h"
#include "server/app/model/row_scorer.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {
namespace {

constexpr size_t kAnswerBytes = 1 << 20;
constexpr int kMostKeptColumns = 1000;

Column EmptyColumn(const WantedColumn& wanted, size_t rows) {
  if (wanted.as != ReadAs::kCategory)
    return {.name = wanted.name, .numbers = std::vector<double>(rows, NAN)};
  return {.name = wanted.name,
          .type = ColumnType::kText,
          .codes = std::vector<uint32_t>(rows, Column::kMissing)};
}

// Scores batches of rows.
class Predictor {
 public:
  Predictor(const Model& model, RowScorer scorer, const v1::PredictRequest& request,
            PredictionGuard& guard, Work& work)
      : model_(model),
        scorer_(std::move(scorer)),
        request_(request),
        wanted_(ColumnsOf(model)),
        guard_(guard),
        work_(work),
        unknown_(model),
        may_be_empty_({request.allow_empty().begin(), request.allow_empty().end()}) {
    for (WantedColumn& column : wanted_) column.may_be_absent |= MayBeEmpty(column);
  }

  const std::vector<WantedColumn>& wanted() const { return wanted_; }

  absl::Status Bind(ColumnBinder& binder) {
    if (model_.is_sparse()) RB_RETURN_IF_ERROR(WantNumberedColumns(binder.header()));
    std::erase_if(wanted_, [&](const WantedColumn& column) {
      const bool is_absent = MayBeEmpty(column) && !binder.header().Has(column.name);
      if (is_absent) absent_.push_back(column);
      return is_absent;
    });
    RB_ASSIGN_OR_RETURN(features_, binder.BindFeatures(wanted_));
    guard_.Bind(binder);
    absl::flat_hash_set<std::string> taken;
    for (const std::string& name : request_.keep()) {
      RB_ASSIGN_OR_RETURN(const size_t index, binder.header().Find(name));
      const std::string found = binder.header().name(index);
      RB_ASSIGN_OR_RETURN(
          const std::optional<Slot> slot,
          binder.BindIfNamed(name, ReadAs::kText, ColumnBinder::Cells::kMayBeMissing));
      if (!slot) return InvalidArgument("`keep` needs the name of a column");
      binder.Spell(*slot, ColumnBinder::Spelling::Kind::kAsWritten);
      kept_.push_back(*slot);
      taken.insert(FoldCase(found));
      AppendCsvCell(found, csv_);
      csv_ += ',';
    }
    std::vector<std::string> added = {"score"};
    if (request_.probability()) added.emplace_back("probability");
    for (int place = 1; place <= request_.reasons(); ++place) {
      added.push_back(fmt::format("reason_{}", place));
      added.push_back(fmt::format("effect_{}", place));
    }
    for (const std::string& name : added)
      csv_ += (taken.contains(name) ? "model_" : "") + name + ',';
    csv_.back() = '\n';
    return absl::OkStatus();
  }

  absl::Status Answer(RoleTable table) {
    for (std::string& warning : table.warnings) answer_.add_warnings(std::move(warning));
    if (table.row_count == 0) return absl::OkStatus();
    FeatureBatch batch{table.TakeColumns(features_, wanted_)};
    const std::vector<Column> kept = table.TakeColumns(kept_, {});
    for (const WantedColumn& column : absent_)
      batch.columns.push_back(EmptyColumn(column, table.row_count));
    unknown_.Count(batch.columns);
    if (model_.is_sparse()) {
      const bool is_libsvm = table.sparse && table.sparse->size() == table.row_count;
      if (!is_libsvm && batch.columns.empty()) return NoNumberedColumns();
      batch.sparse =
          is_libsvm ? *std::move(table.sparse) : AsSparseRows(batch.columns, table.row_count);
    }
    RB_RETURN_IF_ERROR(guard_.Inspect(table, batch));
    const size_t rows_at_once = request_.reasons() > 0 ? 1024 : 65'536;
    RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                        work_.Borrow((3 * sizeof(double) + sizeof(uint32_t)) *
                                         std::min(rows_at_once, table.row_count),
                                     "the scores"));
    for (size_t first = 0; first < table.row_count; first += rows_at_once) {
      std::vector<uint32_t> rows(std::min(rows_at_once, table.row_count - first));
      std::iota(rows.begin(), rows.end(), first);
      RB_ASSIGN_OR_RETURN(const v1::PredictResponse scored, scorer_.Score(batch, rows, work_));
      for (int place = 0; place < scored.scores_size(); ++place) {
        request_.csv() ? AddCsvRow(kept, rows[place], scored, place)
                       : AddRow(kept, rows[place], scored, place);
        if (pending_bytes_ >= kAnswerBytes) RB_RETURN_IF_ERROR(Flush());
      }
    }
    return Flush();
  }

  absl::Status Finish() {
    for (const std::string& warning : unknown_.Warnings()) answer_.add_warnings(warning);
    if (!answer_.warnings().empty()) RB_RETURN_IF_ERROR(Flush());
    return guard_.Finish();
  }

 private:
  bool MayBeEmpty(const WantedColumn& column) const {
    return may_be_empty_.size() > 0 && may_be_empty_.Has(column.name);
  }

  // LIBSVM gives its cells as sparse rows. Any other format gives them as columns.
  absl::Status WantNumberedColumns(const Header& header) {
    if (header.kind() == Header::Kind::kSparse) return absl::OkStatus();
    bool has_numbers = false;
    for (const std::string& name : header.names()) {
      const std::optional<uint32_t> number = NumberOfColumn(name);
      has_numbers |= number.has_value();
      if (number &&
          std::binary_search(model_.sparse_columns.begin(), model_.sparse_columns.end(), *number))
        wanted_.push_back({name});
    }
    return has_numbers ? absl::OkStatus() : NoNumberedColumns();
  }

  void AddCsvRow(std::span<const Column> kept, size_t row, const v1::PredictResponse& scored,
                 int place) {
    for (const Column& column : kept) {
      AppendCsvCell(column.text(row), csv_);
      csv_ += ',';
    }
    // Not fmt::format_to: clang 19 cannot link it against Debian's fmt.
    csv_ += fmt::format("{}", scored.scores(place));
    if (request_.probability()) csv_ += fmt::format(",{}", scored.probabilities(place));
    for (int index = 0; index < request_.reasons(); ++index) {
      const v1::RowReasons& reasons = scored.reasons(place);
      const bool exists = index < reasons.columns_size();
      csv_ += ',';
      if (exists) AppendCsvCell(reasons.columns(index), csv_);
      csv_ += exists ? fmt::format(",{:.4g}", reasons.effects(index)) : ",";
    }
    csv_ += '\n';
    pending_bytes_ = csv_.size();
  }

  void AddRow(std::span<const Column> kept, size_t row, const v1::PredictResponse& scored,
              int place) {
    for (const Column& column : kept) {
      answer_.add_kept_cells(std::string(column.text(row)));
      pending_bytes_ += column.text(row).size() + 2;
    }
    answer_.add_scores(scored.scores(place));
    if (request_.probability()) answer_.add_probabilities(scored.probabilities(place));
    pending_bytes_ += 2 * sizeof(double);
    if (request_.reasons() > 0)
      pending_bytes_ += (*answer_.add_reasons() = scored.reasons(place)).ByteSizeLong() + 2;
  }

  absl::Status Flush() {
    if (request_.csv()) answer_.add_csv(std::exchange(csv_, {}));
    pending_bytes_ = 0;
    return guard_.Add(std::exchange(answer_, {}));
  }

  const Model& model_;
  const RowScorer scorer_;
  const v1::PredictRequest& request_;
  std::vector<WantedColumn> wanted_;
  std::vector<WantedColumn> absent_;
  PredictionGuard& guard_;
  Work& work_;
  std::vector<Slot> features_;
  std::vector<Slot> kept_;
  UnknownCategories unknown_;
  const Header may_be_empty_;
  v1::PredictResponse answer_;
  std::string csv_;
  size_t pending_bytes_ = 0;
};

}  // namespace

absl::Status Models::Predict(RequestStream<v1::PredictRequest>& requests,
                             ResponseSink<v1::PredictResponse> send, Work& work) {
  RB_ASSIGN_OR_RETURN(const LoadedModel loaded,
                      ModelStore(backend_).Load(requests.first().name(), work));
  return Predict(loaded, requests, send, work);
}

absl::Status Models::Predict(const LoadedModel& loaded, RequestStream<v1::PredictRequest>& requests,
                             ResponseSink<v1::PredictResponse> send, Work& work) {
  const v1::PredictRequest& first = requests.first();
  if (first.keep_size() > kMostKeptColumns) {
    return InvalidArgument("`keep` names {} columns; the most is {}", first.keep_size(),
                           kMostKeptColumns);
  }
  RB_ASSIGN_OR_RETURN(RowScorer scorer, RowScorer::Create(loaded, first));
  RB_ASSIGN_OR_RETURN(PredictionGuard guard, PredictionGuard::Create(loaded, first, send, work));
  Predictor predictor(loaded.model, std::move(scorer), first, guard, work);
  RB_ASSIGN_OR_RETURN(TableOptions options, OptionsOf(first.table(), backend_));
  for (const std::string& word : loaded.model.missing_values)
    options.missing_values.push_back(word);
  ExpectColumns(predictor.wanted(), options);
  options.keeps_blank_rows = true;
  options.keeps_sparse = loaded.model.is_sparse();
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
      RB_RETURN_IF_ERROR(predictor.Answer(reader.TakeRows()));
      return guard.Release();
    });
  }));
  RB_ASSIGN_OR_RETURN(RoleTable rest, reader.Finish());
  RB_RETURN_IF_ERROR(predictor.Answer(std::move(rest)));
  return predictor.Finish();
}

}  // namespace rankbound::server

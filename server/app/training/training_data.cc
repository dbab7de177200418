#include "server/app/training/training_data.h"

#include <utility>

#include <algorithm>
#include "absl/strings/match.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/certify/certificate.h"
#include "core/table/header.h"
#include "core/train/train.h"
#include "server/app/common/conversions.h"
#include "server/app/model/inspected_data.h"
#include "server/app/model/row_selection.h"
#include "server/app/model/training_rows.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {
namespace {

absl::StatusOr<LabelledData> ReadTableToTrainOn(const v1::CreateRunRequest& request,
                                                TrainingOrder& order, const Backend& backend,
                                                Work& work) {
  CertificatePlan& plan = order.plan;
  v1::CertifiedData reading = ReadingOf(request);
  for (const MonotoneColumn& column : order.settings.monotone)
    reading.add_feature_columns(column.name);
  const auto read = [&](ReadMode mode) {
    absl::StatusOr<LabelledData> data =
        ReadWithItsDesign(DatasetTable(request.dataset()), reading, {}, mode, backend, work);
    if (!data.ok()) return data;
    if (!request.has_holdout()) plan.holdout_share = DefaultHoldoutShare(data->examples);
    if (!request.has_pilot())
      plan.pilot_share = DefaultPilotShare(plan, data->examples.is_positive.size());
    return data;
  };
  const bool may_stay_sparse = AllowsSparseRows(order.settings, plan);
  absl::StatusOr<LabelledData> data =
      read(may_stay_sparse ? ReadMode::kLibsvmStaysSparse : ReadMode::kColumns);
  if (!may_stay_sparse && absl::IsResourceExhausted(data.status()) &&
      absl::StrContains(data.status().message(), "max_columns")) {
    return ResourceExhausted(
        "{}. A LIBSVM file may have any number of columns for the linear SVM, with held-out rows "
        "and no `scaling`",
        std::string(data.status().message()));
  }
  if (!data.ok() || !data->examples.sparse) return data;
  // Only the training rows have a say, since the answer decides which kinds of model are tried.
  RB_ASSIGN_OR_RETURN(const bool stays_sparse, AreBestKeptSparse(data->examples, plan, work));
  if (stays_sparse) return data;
  *data = {};
  return read(ReadMode::kColumns);
}

// A caller may spell a column as loosely here as anywhere else.
void RespellMonotoneColumns(const Examples& examples, Settings& settings) {
  if (settings.monotone.empty()) return;
  std::vector<std::string> names;
  for (const Column& column : examples.columns) names.push_back(column.name);
  const Header header(std::move(names));
  for (MonotoneColumn& column : settings.monotone) {
    if (const absl::StatusOr<size_t> index = header.Find(column.name); index.ok())
      column.name = header.name(*index);
  }
}

absl::Status InspectTable(TrainingOrder& order, LabelledData& data, Work& work) {
  RB_RETURN_IF_ERROR(CheckPlan(order.plan));
  RB_RETURN_IF_ERROR(CheckCertifiable(data.examples, order.plan));
  if (!order.plan.holds_rows_out()) RB_RETURN_IF_ERROR(CheckSubjectsMayCountOnce(data));
  RB_RETURN_IF_ERROR(OrderColumnsLikeAPilotRow(order.plan, data, work));
  RB_ASSIGN_OR_RETURN(const Split split,
                      SplitRows(data.examples, order.plan.split_options(), work));
  RB_ASSIGN_OR_RETURN(const std::vector<std::string> row_ids,
                      InspectFeatureColumns(split.training, data, work));
  if (!row_ids.empty() && data.examples.columns.empty()) {
    return InvalidArgument(
        "the table has no feature, as {} only tells the rows apart; if a model may use it, say so "
        "with {}",
        Quoted(row_ids[0]), OptionText("feature", row_ids[0]));
  }
  RespellMonotoneColumns(data.examples, order.settings);
  return InspectCopies(data, work).status();
}

// Only the first rows are read, and a table that cannot be read so has no dates.
std::string FirstDateAmongIgnored(const v1::CreateRunRequest& request, const Backend& backend,
                                  Work& work) {
  v1::TableInput input = DatasetTable(request.dataset());
  *input.mutable_options() = request.table_options();
  absl::StatusOr<TableOptions> options = OptionsOf(input, backend);
  if (!options.ok() || request.ignore().empty()) return "";
  const auto bind = [&](ColumnBinder& binder) {
    for (const std::string& name : request.ignore()) {
      if (const absl::StatusOr<size_t> index = binder.header().Find(name); index.ok())
        binder.Watch(*index, ReadAs::kInferred);
    }
    return absl::OkStatus();
  };
  RoleReader reader(*std::move(options), bind, backend, work);
  RoleTable rows;
  const absl::Status read = VisitBytes(input, backend, [&](std::string_view bytes) {
    RB_RETURN_IF_ERROR(reader.Feed(bytes));
    rows = reader.TakeRows();
    return rows.row_count > 0 ? absl::CancelledError() : absl::OkStatus();
  });
  if (read.ok()) rows = reader.Finish().value_or(RoleTable());
  const auto dates = std::ranges::find_if(rows.columns, &Column::is_date);
  return dates == rows.columns.end() ? "" : dates->name;
}

// A random split says nothing about later rows, which the certificate must then point out.
void NoteDateColumn(const v1::CreateRunRequest& request, LabelledData& data, const Backend& backend,
                    Work& work) {
  if (!request.holdout_dataset().empty() || !request.holdout_by_time().empty()) return;
  const std::vector<Column>& columns = data.examples.columns;
  const auto dates = std::ranges::find_if(columns, &Column::is_date);
  data.description.set_date_column(
      dates != columns.end() ? dates->name : FirstDateAmongIgnored(request, backend, work));
}

// A certificate records one design, which is that of the training table.
absl::Status InspectHoldoutFile(const LabelledData& training, const CertificatePlan& plan,
                                bool has_new_subjects, LabelledData& holdout, Work& work) {
  RB_ASSIGN_OR_RETURN(const UnnamedDesign unnamed, holdout.unnamed);
  if (!unnamed.findings.empty()) {
    const bool has_subjects = !unnamed.subject.empty();
    const std::string& name = has_subjects ? unnamed.subject : unnamed.weight;
    return InvalidArgument(
        "column {} looks like {} in the hold-out file, but not in the training table; if it is, "
        "give both tables that column and use {}, and if not use {}",
        Quoted(name), has_subjects ? "subjects" : "sampling weights",
        OptionText(has_subjects ? "subject" : "weight", name),
        has_subjects ? "`independent_rows=true`" : OptionText("ignore", name));
  }
  SettleSubjects(holdout);
  RB_RETURN_IF_ERROR(CheckRowsAreFresh(training, has_new_subjects, holdout, work));
  RB_RETURN_IF_ERROR(CheckCertifiable(holdout.examples, plan));
  return InspectCopies(holdout, work).status();
}

}  // namespace

absl::StatusOr<TrainingData> ReadTrainingData(const v1::CreateRunRequest& request,
                                              TrainingOrder& order, const Backend& backend,
                                              Work& work) {
  TrainingData data;
  RB_ASSIGN_OR_RETURN(data.table, ReadTableToTrainOn(request, order, backend, work));
  const v1::CertifiedData as_read = data.table.description;
  RB_RETURN_IF_ERROR(
      WithFindings(InspectTable(order, data.table, work), as_read, /*is_training=*/true));
  data.obstacle = data.table.obstacle;
  NoteDateColumn(request, data.table, backend, work);
  if (!request.holdout_dataset().empty()) {
    absl::StatusOr<LabelledData> holdout =
        ReadHoldoutFile(request.holdout_dataset(), data.table, backend, work);
    RB_RETURN_IF_ERROR(WithFindings(holdout.status(), as_read, /*is_training=*/true));
    RB_RETURN_IF_ERROR(
        InspectHoldoutFile(data.table, order.plan, request.new_subjects(), *holdout, work));
    order.plan.training_rows_are_made_up = data.table.obstacle.has_value();
    data.obstacle = holdout->obstacle;
    if (holdout->description.dropped_rows() > 0) {
      data.table.description.add_findings(
          fmt::format("The hold-out file lost {} rows for a missing cell.",
                      WithCommas(holdout->description.dropped_rows())));
    }
    data.holdout = *std::move(holdout);
  }
  if (!request.no_guarantee_because().empty()) {
    RB_ASSIGN_OR_RETURN(data.obstacle, StatedObstacle(request.no_guarantee_because()));
  }
  if (!data.obstacle &&
      (data.table.may_have_copies || (data.holdout && data.holdout->may_have_copies)))
    AllowForCopies(order.plan, data.table);
  return data;
}

}  // namespace rankbound::server

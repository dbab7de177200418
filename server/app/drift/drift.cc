#include "server/app/drift/drift.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "core/base/status.h"
#include "core/drift/shift_test.h"
#include "server/app/common/conversions.h"
#include "server/app/drift/column_shifts.h"
#include "server/app/drift/stacked_tables.h"
#include "server/app/evaluation/figure_message.h"
#include "server/app/model/certificate_message.h"
#include "server/report/drift_report.h"
#include "server/report/notices.h"

namespace rankbound::server {
namespace {

absl::StatusOr<Question> QuestionOfDrift(const v1::DriftRequest& request) {
  RB_ASSIGN_OR_RETURN(const Delta delta, DeltaOf(request));
  if (!request.has_at_most()) return Question{{delta}};
  if (!(request.at_most() > 0.5 && request.at_most() < 1)) {
    return InvalidArgument(
        "`at_most` is {}, but must be above 0.5, which is the AUC of tables that do not differ, "
        "and "
        "below 1; a usual choice is 0.6",
        request.at_most());
  }
  return Question{.delta = {delta}, .gate = Gate{request.at_most(), /*is_ceiling=*/true}};
}

ShiftOptions ShiftOptionsOf(const v1::DriftRequest& request, const StackedTables& tables) {
  ShiftOptions options{.seed = request.has_seed() ? request.seed() : DrawnSeed(),
                       .weighting = {.subjects_weigh_equally =
                                         request.weigh_equally() == v1::WEIGH_EQUALLY_SUBJECTS},
                       .obstacle = tables.obstacle,
                       .accepted = tables.accepted};
  if (request.has_max_weight()) options.weighting.max_weight = request.max_weight();
  if (request.has_max_subject_rows())
    options.weighting.max_subject_rows = request.max_subject_rows();
  return options;
}

// Whether the tables differ is said only where it is guaranteed.
absl::Status AddShiftFigures(const ShiftTest& test, const Question& question,
                             v1::DriftResponse& response) {
  RB_ASSIGN_OR_RETURN(v1::Figure auc, Assess(test.auc(), question));
  RB_ASSIGN_OR_RETURN(v1::Figure distance, Assess(test.TotalVariation(), {question.delta}));
  response.set_auc(auc.value());
  if (auc.has_guaranteed()) *response.mutable_guaranteed() = auc.guaranteed();
  if (auc.has_approximate()) *response.mutable_delong() = auc.approximate();
  if (auc.has_gate()) *response.mutable_gate() = auc.gate();
  response.set_verdict(auc.verdict());
  response.set_differs(distance.lower() > 0);
  if (!auc.has_guaranteed())
    response.add_warnings("For a guarantee, " + test.auc().obstacle.remedy + ".");
  if (auc.has_guaranteed() && auc.upper() < 0.5) {
    response.add_warnings(
        "The ranker does worse than chance, which happens if rows of one table have close copies "
        "in the other. If the same people are in both, name their column with `subject`.");
  }
  *response.add_figures() = std::move(auc);
  *response.add_figures() = std::move(distance);
  return absl::OkStatus();
}

void AddScreenedColumns(const ShiftTest& test, v1::DriftResponse& response) {
  constexpr int kMostWarnings = 10;
  for (const auto& [name, nature] : test.screened()) {
    if (DiffersByConstruction(nature)) {
      *response.add_left_out() =
          LeftOut(name, nature == ColumnNature::kId     ? v1::LEFT_OUT_REASON_ID
                        : nature == ColumnNature::kTime ? v1::LEFT_OUT_REASON_TIME
                                                        : v1::LEFT_OUT_REASON_MARKS_THE_TABLE);
    } else if (response.differs() && response.warnings_size() < kMostWarnings) {
      response.add_warnings(fmt::format(
          "Column {} alone tells the tables apart. If it differs by construction, as an id or a "
          "date does, leave it out with {}.",
          Quoted(name), OptionText("ignore", name)));
    }
  }
}

void AddColumnShifts(ColumnShifts shifts, v1::DriftResponse& response) {
  for (v1::ColumnShift& column : shifts.columns) *response.add_columns() = std::move(column);
  for (v1::Figure& figure : shifts.figures) *response.add_figures() = std::move(figure);
  if (shifts.score) *response.mutable_score() = *std::move(shifts.score);
  if (shifts.grades) *response.mutable_grades() = *std::move(shifts.grades);
}

void AddInputs(const StackedTables& tables, const RowDesign& design, v1::DriftResponse& response) {
  *response.mutable_input() = tables.input;
  *response.mutable_baseline_input() = tables.baseline_input;
  response.mutable_warnings()->Add(tables.warnings.begin(), tables.warnings.end());
  response.mutable_left_out()->Add(tables.left_out.begin(), tables.left_out.end());
  if (design.subjects == nullptr) return;
  response.mutable_input()->set_subject_count(design.subjects->positive_count());
  response.mutable_baseline_input()->set_subject_count(design.subjects->negative_count());
  for (v1::InputSummary* input : {response.mutable_input(), response.mutable_baseline_input()}) {
    input->set_weigh_equally(design.weighting.subjects_weigh_equally ? v1::WEIGH_EQUALLY_SUBJECTS
                                                                     : v1::WEIGH_EQUALLY_ROWS);
  }
}

absl::StatusOr<v1::DriftResponse> CompareTables(const v1::DriftRequest& request,
                                                const Question& question, StackedTables& tables,
                                                const Backend& backend, Work& work) {
  const ShiftOptions options = ShiftOptionsOf(request, tables);
  StackedDesign all;
  RB_RETURN_IF_ERROR(all.Settle(
      tables.examples, FirstRows(tables.examples.is_positive.size(), tables.input.row_count()),
      options.weighting, options.obstacle, work));
  RB_ASSIGN_OR_RETURN(const std::unique_ptr<ShiftTest> test,
                      ShiftTest::Run(tables.examples, options, work));
  v1::DriftResponse response;
  response.set_seed(options.seed);
  response.set_training_rows(static_cast<int64_t>(test->ranking().training_rows));
  response.set_holdout_rows(std::ssize(test->ranking().holdout_scores));
  AddInputs(tables, all.design(), response);
  RB_RETURN_IF_ERROR(AddShiftFigures(*test, question, response));
  AddScreenedColumns(*test, response);
  // What a ranker relies on is noise unless it can tell the tables apart.
  const bool has_signal = response.has_guaranteed()
                              ? response.differs()
                              : !tables.obstacle && response.delong().lower() > 0.5;
  const ShiftRanking* ranking = has_signal ? &test->ranking() : nullptr;
  RB_ASSIGN_OR_RETURN(
      ColumnShifts shifts,
      ShiftsOfColumns(tables, all.design(), ranking, question.delta.total, backend.limits, work));
  AddColumnShifts(std::move(shifts), response);
  if (ranking == nullptr) return response;
  for (const ChangedPair& pair : ranking->pairs) *response.add_pairs() = ToProto(pair);
  return response;
}

}  // namespace

absl::StatusOr<v1::DriftResponse> Drift(RequestStream<v1::DriftRequest>& requests,
                                        const Backend& backend, Work& work) {
  const v1::DriftRequest& request = requests.first();
  RB_ASSIGN_OR_RETURN(const Question question, QuestionOfDrift(request));
  RB_ASSIGN_OR_RETURN(StackedTables tables, ReadStackedTables(requests, backend, work));
  absl::StatusOr<v1::DriftResponse> response =
      CompareTables(request, question, tables, backend, work);
  if (absl::IsInvalidArgument(response.status()) && !tables.input.findings().empty()) {
    return InvalidArgument(
        "{}. {} If that is wrong, name the column with `feature`, or use `independent_rows=true`",
        std::string(response.status().message()), fmt::join(tables.input.findings(), " "));
  }
  RB_RETURN_IF_ERROR(response.status());
  for (std::string& note : NotesOn(*response)) response->add_notes(std::move(note));
  DetailWarnings(*response);
  response->set_summary(SummaryOf(*response));
  if (request.details()) response->set_details(DetailsOf(*response));
  if (request.report()) response->set_report_html(ReportOf(*response));
  return response;
}

}  // namespace rankbound::server

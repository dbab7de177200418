#include "server/app/validation/validator.h"

#include <deque>
#include <map>

#include "core/base/status.h"
#include "server/app/common/conversions.h"
#include "server/app/evaluation/evaluator.h"
#include "server/app/evaluation/figure_message.h"
#include "server/app/validation/joint_confidence.h"
#include "server/app/validation/validation_plan.h"
#include "server/report/check_index.h"
#include "server/report/findings.h"
#include "server/report/notices.h"
#include "server/report/validation_report.h"

namespace rankbound::server {
namespace {

// The pieces of each file, by its name.
using PlanFiles = std::map<std::string, std::vector<std::string>>;

absl::StatusOr<ValidationPlan> ParseCharged(const std::string& text, Work& work) {
  // The parser makes a node, with its bookkeeping, of as little as two bytes.
  constexpr size_t kBytesPerByte = 256;
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(text.size() * kBytesPerByte, "the plan"));
  return ValidationPlan::Parse(text);
}

absl::StatusOr<PlanFiles> ReceiveFiles(RequestStream<v1::ValidateRequest>& requests,
                                       const ValidationPlan& plan, Work& work) {
  PlanFiles files;
  for (const std::string& name : plan.FileNames()) files[name];
  RB_RETURN_IF_ERROR(requests.ForEach([&](const v1::ValidateRequest& request) -> absl::Status {
    for (const v1::PlanFile& piece : request.files()) {
      const auto file = files.find(piece.name());
      if (file == files.end())
        return InvalidArgument("the plan names no file {}", Quoted(piece.name()));
      RB_RETURN_IF_ERROR(
          work.Reserve(piece.data().size() + sizeof(std::string), "the plan's files"));
      file->second.push_back(piece.data());
    }
    return absl::OkStatus();
  }));
  for (const auto& [name, pieces] : files) {
    if (pieces.empty())
      return InvalidArgument("the plan names the file {}, but it was not sent", Quoted(name));
  }
  return files;
}

// Sends a check's files through a use case, as a client would.
template <typename Request, typename Response>
absl::StatusOr<Response> RunCheck(
    const Request& request, const PlanFiles& files,
    absl::StatusOr<Response> (Evaluator::*use_case)(RequestStream<Request>&, Work&),
    const Backend& backend, Work& work) {
  std::deque<std::pair<const google::protobuf::FieldDescriptor*, const std::string*>> pieces;
  for (const google::protobuf::FieldDescriptor* field : FileFieldsOf(request)) {
    for (const std::string& piece : files.at(TableAt(request, *field).file_name()))
      pieces.emplace_back(field, &piece);
  }
  RequestStream<Request> requests(request, [&](Request& next) {
    if (pieces.empty()) return false;
    const auto [field, piece] = pieces.front();
    next.Clear();
    dynamic_cast<v1::TableInput&>(*next.GetReflection()->MutableMessage(&next, field))
        .set_data(*piece);
    pieces.pop_front();
    return true;
  });
  // A Work of its own returns each check's memory when the check ends.
  Work own([&work] { return work.Check(); }, backend.memory);
  Evaluator evaluator(backend);
  RB_ASSIGN_OR_RETURN(Response response, (evaluator.*use_case)(requests, own));
  response.clear_report_html();
  RB_RETURN_IF_ERROR(work.Reserve(static_cast<int64_t>(response.SpaceUsedLong()), "the results"));
  return response;
}

absl::Status AddResultOf(const ValidationPlan::Check& check, const PlanFiles& files,
                         const Backend& backend, Work& work, v1::CheckResult& result) {
  result.set_name(check.name);
  result.mutable_comments()->Assign(check.comments.begin(), check.comments.end());
  if (const auto* request = std::get_if<v1::CompareRequest>(&check.request)) {
    RB_ASSIGN_OR_RETURN(*result.mutable_comparison(),
                        RunCheck(*request, files, &Evaluator::Compare, backend, work));
    result.set_verdict(result.comparison().verdict());
    return absl::OkStatus();
  }
  RB_ASSIGN_OR_RETURN(*result.mutable_evaluation(),
                      RunCheck(std::get<v1::EvaluateRequest>(check.request), files,
                               &Evaluator::Evaluate, backend, work));
  result.set_verdict(result.evaluation().verdict());
  return absl::OkStatus();
}

// Whether its gates were counted before the table showed that it has folds.
bool HasUncountedFolds(const ValidationPlan::Check& check, const v1::CheckResult& result) {
  const v1::InputSummary& input =
      result.has_evaluation() ? result.evaluation().input() : result.comparison().input();
  return result.verdict() != v1::VERDICT_UNSPECIFIED && !input.fold_column().empty() &&
         std::visit([](const auto& its) { return its.fold_column().empty(); }, check.request);
}

void AddWarnings(v1::ValidateResponse& response) {
  CheckIndex warnings;
  for (int index = 0; index < response.checks_size(); ++index) {
    const v1::CheckResult& check = response.checks(index);
    for (const auto* own : {&check.evaluation().warnings(), &check.comparison().warnings()}) {
      for (const std::string& warning : *own) warnings.Add(warning, index);
    }
  }
  for (const auto& [warning, checks] : warnings.entries()) {
    response.add_warnings(fmt::format("In {}: {}",
                                      checks.size() == 1
                                          ? "the check " + Quoted(response.checks(checks[0]).name())
                                          : ChecksText(checks),
                                      warning));
  }
  DetailWarnings(response);
}

// The plotted points of many checks would not fit one message.
void DropCurves(v1::CheckResult& result) {
  if (result.has_evaluation()) {
    result.mutable_evaluation()->clear_curve();
    result.mutable_evaluation()->clear_precision_recall();
    return;
  }
  for (v1::RankedScorer& scorer : *result.mutable_comparison()->mutable_scorers())
    scorer.clear_curve();
}

}  // namespace

absl::StatusOr<v1::ReadPlanResponse> Validator::ReadPlan(const v1::ReadPlanRequest& request,
                                                         Work& work) {
  RB_ASSIGN_OR_RETURN(const ValidationPlan plan, ParseCharged(request.plan(), work));
  v1::ReadPlanResponse response;
  for (const std::string& name : plan.FileNames()) response.add_file_names(name);
  return response;
}

absl::StatusOr<v1::ValidateResponse> Validator::Validate(
    RequestStream<v1::ValidateRequest>& requests, Work& work) {
  const v1::ValidateRequest& request = requests.first();
  RB_ASSIGN_OR_RETURN(ValidationPlan plan, ParseCharged(request.plan(), work));
  RB_ASSIGN_OR_RETURN(const PlanFiles files, ReceiveFiles(requests, plan, work));
  int gates = 0;
  for (const ValidationPlan::Check& check : plan.checks) {
    gates += std::visit([](const auto& its) { return GateCount(its); }, check.request);
  }
  const double confidence =
      plan.joint && gates > 1 ? SharedConfidence(plan.confidence, gates) : plan.confidence;

  v1::ValidateResponse response;
  response.set_title(plan.title);
  response.set_author(plan.author);
  response.mutable_comments()->Assign(plan.comments.begin(), plan.comments.end());
  response.mutable_sign_off()->Assign(plan.sign_off.begin(), plan.sign_off.end());
  response.set_confidence(plan.confidence);
  response.set_joint(plan.joint);
  for (ValidationPlan::Check& check : plan.checks) {
    std::visit(
        [&](auto& its) {
          its.set_confidence(confidence);
          its.set_report(request.report());
        },
        check.request);
    v1::CheckResult& result = *response.add_checks();
    absl::Status status = AddResultOf(check, files, backend_, work, result);
    if (status.ok() && plan.joint && HasUncountedFolds(check, result)) {
      // Folds can make a verdict wrong in two ways, so the check's share is cut in two.
      std::visit([&](auto& its) { its.set_confidence(SharedConfidence(confidence, 2)); },
                 check.request);
      status = AddResultOf(check, files, backend_, work, result);
    }
    if (!status.ok()) {
      return Error(status.code(), "in the check {}: {}", Quoted(check.name),
                   std::string(status.message()));
    }
    response.set_verdict(WorseOf(response.verdict(), result.verdict()));
  }
  AddWarnings(response);
  for (std::string& finding : FindingsOf(response)) response.add_findings(std::move(finding));
  response.set_summary(SummaryOf(response));
  if (request.details()) response.set_details(DetailsOf(response));
  if (request.report()) response.set_report_html(ReportOf(response, ToProto(backend_.now())));
  for (v1::CheckResult& result : *response.mutable_checks()) DropCurves(result);
  return response;
}

}  // namespace rankbound::server

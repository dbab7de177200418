#include "server/app/validation/validator.h"

#include <deque>
#include <map>

#include "core/base/status.h"
#include "server/app/common/conversions.h"
#include "server/app/drift/drift.h"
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
  // Aliases and defaults can make this much of a short text.
  constexpr size_t kBytesWrittenOut = 4 << 20;
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(text.size() * kBytesPerByte + kBytesWrittenOut, "the plan"));
  RB_ASSIGN_OR_RETURN(ValidationPlan plan, ValidationPlan::Parse(text));
  size_t bytes = 0;
  for (const ValidationPlan::Check& check : plan.checks) {
    bytes += std::visit([](const auto& its) { return its.SpaceUsedLong(); }, check.request);
    for (const std::string& paragraph : check.comments)
      bytes += sizeof(std::string) + paragraph.size();
  }
  RB_RETURN_IF_ERROR(work.Reserve(static_cast<int64_t>(bytes), "the plan"));
  return plan;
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

absl::Status RunUseCase(RequestStream<v1::EvaluateRequest>& requests, const Backend& backend,
                        Work& work, v1::CheckResult& result) {
  RB_ASSIGN_OR_RETURN(*result.mutable_evaluation(), Evaluator(backend).Evaluate(requests, work));
  result.mutable_evaluation()->clear_report_html();
  return absl::OkStatus();
}

absl::Status RunUseCase(RequestStream<v1::CompareRequest>& requests, const Backend& backend,
                        Work& work, v1::CheckResult& result) {
  RB_ASSIGN_OR_RETURN(*result.mutable_comparison(), Evaluator(backend).Compare(requests, work));
  result.mutable_comparison()->clear_report_html();
  return absl::OkStatus();
}

absl::Status RunUseCase(RequestStream<v1::DriftRequest>& requests, const Backend& backend,
                        Work& work, v1::CheckResult& result) {
  RB_ASSIGN_OR_RETURN(*result.mutable_drift(), Drift(requests, backend, work));
  result.mutable_drift()->clear_report_html();
  return absl::OkStatus();
}

// Sends a check's files through its use case, as a client would.
template <typename Request>
absl::StatusOr<v1::CheckResult> RunCheck(const Request& request, const PlanFiles& files,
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
  v1::CheckResult result;
  RB_RETURN_IF_ERROR(RunUseCase(requests, backend, own, result));
  result.set_verdict(VisitResult(result, [](const auto& its) { return its.verdict(); }));
  // The report and the JSON, which are made while all results are held, take up to twice as much.
  RB_RETURN_IF_ERROR(work.Reserve(3 * static_cast<int64_t>(result.SpaceUsedLong()), "the results"));
  return result;
}

template <typename Request>
absl::StatusOr<v1::CheckResult> ResultOf(const Request& request, bool is_joint,
                                         const PlanFiles& files, const Backend& backend,
                                         Work& work) {
  RB_ASSIGN_OR_RETURN(v1::CheckResult result, RunCheck(request, files, backend, work));
  if constexpr (requires { request.fold_column(); }) {
    const bool has_folds =
        VisitResult(result, [](const auto& its) { return !its.input().fold_column().empty(); });
    if (is_joint && has_folds && request.fold_column().empty() &&
        result.verdict() != v1::VERDICT_UNSPECIFIED) {
      // The gates were counted before the table showed that it has folds, which count twice.
      Request halved = request;
      halved.set_confidence(SharedConfidence(request.confidence(), 2));
      return RunCheck(halved, files, backend, work);
    }
  }
  return result;
}

void AddWarnings(v1::ValidateResponse& response) {
  CheckIndex warnings;
  for (int index = 0; index < response.checks_size(); ++index) {
    VisitResult(response.checks(index), [&](const auto& result) {
      for (const std::string& warning : result.warnings()) warnings.Add(warning, index);
    });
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
  }
  if (!result.has_comparison()) return;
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
    absl::StatusOr<v1::CheckResult> result = std::visit(
        [&](auto& its) {
          its.set_confidence(confidence);
          its.set_report(request.report());
          return ResultOf(its, plan.joint, files, backend_, work);
        },
        check.request);
    if (!result.ok()) {
      return Error(result.status().code(), "in the check {}: {}", Quoted(check.name),
                   std::string(result.status().message()));
    }
    result->set_name(check.name);
    result->mutable_comments()->Assign(check.comments.begin(), check.comments.end());
    response.set_verdict(WorseOf(response.verdict(), result->verdict()));
    *response.add_checks() = *std::move(result);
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

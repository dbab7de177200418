#include "server/report/run_report.h"

#include <fmt/core.h>

#include <vector>
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "core/table/text.h"
#include "proto/text/typed_names.h"
#include "server/report/certificate_report.h"
#include "server/report/explanation_report.h"
#include "server/report/figures.h"
#include "server/report/phrases.h"
#include "server/report/summaries.h"

namespace rankbound::server {
namespace {

// Such as "running".
std::string StateWord(const v1::Run& run) {
  const std::string name(v1::RunState_Name(run.state()));
  return absl::AsciiStrToLower(name.substr(name.rfind('_') + 1));
}

std::string ProgressText(const v1::Run& run) { return Rounded(100 * run.progress(), 0) + "%"; }

std::string RefitText(const v1::Run& run) {
  return run.refit_model().empty() ? ""
                                   : "A second model was refitted to all rows. It is not "
                                     "certified: this certificate is about the first model only.";
}

std::string OutcomeOf(const v1::Run& run) {
  if (run.has_certificate()) return SummaryOf(run.certificate());
  return fmt::format("A model was trained, but it is not certified. {}.{}", run.caveat(),
                     FindingsText(run.data()));
}

std::string FileOfRun(const v1::Run& run) {
  return run.file_name().empty() ? run.dataset() : run.file_name();
}

}  // namespace

std::string SolverText(const v1::Fit& fit) {
  return fmt::format("{}, {}, {}", CountText(fit.training_rows(), "row"),
                     CountText(fit.iterations(), "iteration"),
                     fit.converged() ? "converged" : "not converged");
}

std::string TuningText(const v1::Run& run) {
  if (run.trials_size() < 2) return "";
  return fmt::format("best of {}, on the training rows only",
                     CountText(run.trials_size(), "candidate"));
}

std::string CodesText(const v1::Fit& fit) {
  if (fit.code_columns().empty()) return "";
  return QuotedList(
             std::vector<std::string>(fit.code_columns().begin(), fit.code_columns().end())) +
         ", whose numbers are also used as categories";
}

std::string SummaryOf(const v1::Run& run) {
  if (!run.done()) {
    return fmt::format("{} is {}: {} done.", run.name(), StateWord(run), ProgressText(run));
  }
  if (run.has_error()) return "The run made no model: " + run.error().message();
  return OutcomeOf(run) + GateLines(run.figures());
}

v1::View BriefViewOf(const v1::Run& run) {
  v1::View view;
  view.set_badge(StateWord(run));
  if (run.state() == v1::RUN_STATE_SUCCEEDED)
    view.set_tone(run.has_certificate() ? v1::TONE_GOOD : v1::TONE_UNSURE);
  if (run.state() == v1::RUN_STATE_FAILED) view.set_tone(v1::TONE_BAD);
  if (run.verdict() != v1::VERDICT_UNSPECIFIED) {
    view.mutable_badge()->append(", gate: " + VerdictWord(run.verdict()));
    view.set_tone(ToneOf(run.verdict()));
  }
  const auto add_doubt = [&view](const std::string& doubt) {
    view.mutable_badge()->append(", " + doubt);
    if (view.tone() == v1::TONE_GOOD) view.set_tone(v1::TONE_UNSURE);
  };
  if (run.has_certificate() && run.certificate().auc_lower_bound() <= 0.5)
    add_doubt("bound no better than chance");
  if (run.state() == v1::RUN_STATE_SUCCEEDED && !run.warnings().empty())
    add_doubt("with " + CountText(run.warnings_size(), "warning"));
  *view.mutable_overview() =
      HeadedTable({{"State", "Done", "AUC at least", "Confidence", "Model", "File"},
                   {view.badge(), ProgressText(run),
                    run.has_certificate()  ? LowerBoundText(run.certificate().auc_lower_bound())
                    : run.caveat().empty() ? ""
                                           : "not certified",
                    run.has_certificate() ? Percent(run.certificate().confidence()) : "",
                    run.model(), FileOfRun(run)}});
  return view;
}

v1::View ViewOf(const v1::Run& run) {
  v1::View view = BriefViewOf(run);
  if (!run.has_fit()) {
    AddSection("Order",
               FactTable({{"file", FileOfRun(run)},
                          {"hold-out file", run.holdout_file_name()},
                          {"model", run.model() + (run.done() ? ", which was not made" : "")}}),
               *view.mutable_sections());
    return view;
  }
  const v1::Fit& fit = run.fit();
  AddSection("Model",
             FactTable({{"learner", fit.description()},
                        {"settings", SettingsAsFlags(fit.settings())},
                        {"monotone", absl::StrJoin(fit.monotone(), ", ")},
                        {"codes", CodesText(fit)},
                        {"file", FileOfRun(run)},
                        {"fit", SolverText(fit)},
                        {"tuning", TuningText(run)},
                        {"seed", run.has_certificate() ? "" : std::to_string(run.seed())}}),
             *view.mutable_sections());
  AddCertificateSections(run.certificate(), run.training_bounds(), *view.mutable_sections());
  AddImportanceSection(run.importances(), 5, *view.mutable_sections());
  if (!run.refit_model().empty()) view.add_sections()->set_text(RefitText(run));
  return view;
}

}  // namespace rankbound::server

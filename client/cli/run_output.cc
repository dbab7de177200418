#include "client/cli/run_output.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "absl/strings/ascii.h"

#include "client/cli/certificate_output.h"
#include "client/cli/failure.h"
#include "client/cli/output.h"
#include "client/cpp/training_client.h"
#include "proto/text/settings_flags.h"

namespace rankbound::cli {
namespace {

void DrawProgress(const v1::Run& run) {
  constexpr int kWidth = 30;
  const int filled = static_cast<int>(std::clamp(run.progress(), 0.0, 1.0) * kWidth);
  fmt::print(stderr, "\r\033[K[{}{}] {:3.0f}% {}", std::string(filled, '#'),
             std::string(kWidth - filled, ' '), 100 * run.progress(),
             run.stage().empty() ? StateInWords(run) : run.stage());
}

}  // namespace

std::string StateInWords(const v1::Run& run) {
  const std::string& name = v1::RunState_Name(run.state());
  return absl::AsciiStrToLower(name.substr(name.rfind('_') + 1));
}

v1::Run FollowRun(const std::string& name, Session& session) {
  const bool terminal = isatty(STDERR_FILENO) != 0;
  const auto run = client::TrainingClient(session.connection()).Wait(name, [&](const v1::Run& now) {
    if (terminal) DrawProgress(now);
  });
  if (terminal) fmt::print(stderr, "\r\033[K");
  return OrFail(run);
}

void CheckRunSucceeded(const v1::Run& run) {
  OrFail(absl::Status(static_cast<absl::StatusCode>(run.error().code()), run.error().message()));
}

void PrintRun(const v1::Run& run, const Session& session) {
  WarnAll(run.warnings());
  if (session.PrintJson(run)) return;
  if (!run.done()) {
    return PrintLine(fmt::format("{} is {}: {:.0f}% done.", run.name(), StateInWords(run),
                                 100 * run.progress()));
  }
  PrintLine(run.summary());
  if (!run.has_fit()) return;
  const v1::Fit& fit = run.fit();
  std::vector<std::vector<std::string>> rows = {
      {"learner", fit.description()},
      {"settings", SettingsAsFlags(fit.settings())},
      {"fit", fmt::format("{} rows, {} iteration{}, {}", fit.training_rows(), fit.iterations(),
                          fit.iterations() == 1 ? "" : "s",
                          fit.converged() ? "converged" : "not converged")}};
  if (run.trials_size() > 1) {
    rows.push_back({"tuning", fmt::format("best of {} candidates, on the training rows only",
                                          run.trials_size())});
  }
  if (session.remote()) rows.push_back({"stored as", run.model()});
  PrintLine("\nModel");
  PrintTable(rows, "  ");
  PrintCertificate(run.certificate());
  PrintTrainingBounds(run.certificate(), run.training_bounds());
}

}  // namespace rankbound::cli

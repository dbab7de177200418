#include "client/cli/run_output.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "client/cli/failure.h"
#include "client/cli/output.h"
#include "client/cpp/errors.h"
#include "client/cpp/training_client.h"

namespace rankbound::cli {
namespace {

void DrawProgress(const v1::Run& run) {
  constexpr int kWidth = 30;
  const int filled = static_cast<int>(std::clamp(run.progress(), 0.0, 1.0) * kWidth);
  fmt::print(stderr, "\r\033[K[{}{}] {:3.0f}% {}", std::string(filled, '#'),
             std::string(kWidth - filled, ' '), 100 * run.progress(),
             run.stage().empty() ? run.view().badge() : run.stage());
}

}  // namespace

v1::Run FollowRun(const std::string& name, Session& session) {
  const bool terminal = isatty(STDERR_FILENO) != 0;
  const auto run = client::TrainingClient(session.connection()).Wait(name, [&](const v1::Run& now) {
    if (terminal) DrawProgress(now);
  });
  if (terminal) fmt::print(stderr, "\r\033[K");
  return OrFail(run);
}

void PrintRun(const v1::Run& run, const Session& session, bool shows_terms) {
  session.WarnOf(run);
  if (session.PrintJson(run)) return;
  // The summary of a failed run quotes its error.
  const std::string error = session.flag_names().Spell(client::StatusOf(run));
  if (run.figures().empty()) {
    PrintView(absl::StrReplaceAll(run.summary(), {{run.error().message(), error}}), run);
  } else {
    // Each gate has a line of its own.
    for (const absl::string_view line : absl::StrSplit(run.summary(), '\n'))
      PrintLine(OnOneLine(std::string(line)));
    Print(SectionsAsText(run.view().sections()));
  }
  if (shows_terms) Print(run.bound_details());
  if (!session.remote() || !run.has_fit()) return;
  PrintLine("\nThe model is stored as " + run.model() + ".");
  if (!run.refit_model().empty())
    PrintLine("The refitted model is stored as " + run.refit_model() + ".");
}

}  // namespace rankbound::cli

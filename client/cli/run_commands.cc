#include <fmt/core.h>

#include "client/cli/certificate_output.h"
#include "client/cli/commands.h"
#include "client/cli/output.h"
#include "client/cli/resource_commands.h"
#include "client/cli/run_output.h"
#include "client/cpp/training_client.h"

namespace rankbound::cli {
namespace {

using client::TrainingClient;

void PrintRuns(const v1::ListRunsResponse& list) {
  std::vector<std::vector<std::string>> rows = {
      {"NAME", "STATE", "DONE", "AUC AT LEAST", "MODEL", "CREATED"}};
  for (const v1::Run& run : list.runs()) {
    rows.push_back(
        {run.name(), StateInWords(run), fmt::format("{:.0f}%", 100 * run.progress()),
         run.has_certificate() ? FormatLowerBound(run.certificate().auc_lower_bound()) : "",
         run.model(), FormatTime(run.create_time())});
  }
  PrintTable(rows);
}

}  // namespace

void AddRunCommands(Command program) {
  Command group = program.Subcommand("run", "Follow and manage a server's training runs");
  AddListCommand<TrainingClient>(group, "List the runs", PrintRuns);
  AddNamedCommand<TrainingClient>(
      group, "show", "Describe a run as it stands",
      [](const TrainingClient& client, const std::string& name, const Session& session) {
        PrintRun(OrFail(client.Get(name)), session);
      });
  AddNamedCommand<TrainingClient>(
      group, "watch", "Wait for a run, and print its result",
      [](const TrainingClient&, const std::string& name, Session& session) {
        const v1::Run run = FollowRun(name, session);
        CheckRunSucceeded(run);
        PrintRun(run, session);
      });
  AddNamedCommand<TrainingClient>(
      group, "cancel", "Stop a run",
      [](const TrainingClient& client, const std::string& name, Session& session) {
        OrFail(client.Cancel(name));
        PrintRun(FollowRun(name, session), session);
      });
  AddDeleteCommand<TrainingClient>(group, "Remove the record of a run; its model stays");
}

}  // namespace rankbound::cli

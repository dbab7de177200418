#include "client/cli/commands.h"
#include "client/cli/output.h"
#include "client/cli/resource_commands.h"
#include "client/cli/run_output.h"
#include "client/cpp/errors.h"
#include "client/cpp/training_client.h"

namespace rankbound::cli {

using client::TrainingClient;

void AddRunCommands(Command program) {
  Command group = program.Subcommand("run", "Follow and manage a server's training runs");
  AddListCommand<TrainingClient>(group, "List the runs",
                                 [](const auto& list) { PrintOverviews(list.runs()); });
  AddNamedCommand<TrainingClient>(
      group, "show", "Describe a run as it stands",
      [](const TrainingClient& client, const std::string& name, const Session& session) {
        PrintRun(OrFail(client.Get(name)), session);
      });
  AddNamedCommand<TrainingClient>(
      group, "watch", "Wait for a run, and print its result",
      [](const TrainingClient&, const std::string& name, Session& session) {
        const v1::Run run = FollowRun(name, session);
        OrFail(client::StatusOf(run));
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

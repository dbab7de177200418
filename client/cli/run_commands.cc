#include <string>

#include "client/cli/commands.h"
#include "client/cli/model_flags.h"
#include "client/cli/output.h"
#include "client/cli/resource_commands.h"
#include "client/cli/run_output.h"
#include "client/cli/training_flags.h"
#include "client/cpp/errors.h"
#include "client/cpp/training_client.h"

namespace rankbound::cli {

namespace {

using client::TrainingClient;

void AddResultCommand(Command& group, const std::string& verb, const std::string& help,
                      bool waits) {
  Command command = group.Subcommand(verb, help);
  auto& name = command.State<std::string>();
  auto& shows_terms = command.State<bool>();
  command.Example("rankbound run " + verb + " runs/NAME --server localhost:50051");
  command.Argument("NAME", name, "This is the run's name or its id.");
  AddTermsFlag(command, shows_terms);
  command.Run([&name, &shows_terms, waits](Session& session) {
    const TrainingClient client(session.remote_connection());
    const v1::Run run = waits ? FollowRun(name, session) : OrFail(client.Get(name));
    if (waits) OrFail(client::StatusOf(run));
    PrintRun(run, session, shows_terms);
    return waits ? ExitStatusOf(run.verdict()) : ExitStatus::kDone;
  });
}

}  // namespace

void AddRunCommands(Command program) {
  Command group = program.Subcommand("run", "Follow and manage a server's training runs.");
  AddListCommand<TrainingClient>(group, "List the runs.",
                                 [](const auto& list) { PrintOverviews(list.runs()); });
  AddResultCommand(group, "show", "Describe a run as it stands.", /*waits=*/false);
  AddResultCommand(group, "watch", "Wait for a run to end, and print its result.", /*waits=*/true);
  AddNamedCommand<TrainingClient>(
      group, "cancel", "Stop a run.",
      [](const TrainingClient& client, const std::string& name, Session& session) {
        OrFail(client.Cancel(name));
        PrintRun(FollowRun(name, session), session);
      });
  AddDeleteCommand<TrainingClient>(group, "Remove the record of a run. Its model stays.");
}

}  // namespace rankbound::cli

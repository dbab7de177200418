#include "client/cli/commands.h"
#include "client/cli/score_command.h"

namespace rankbound::cli {

void AddCompareCommand(Command program) {
  Command command =
      program.Subcommand("compare", "Bound the difference between scorers on the same rows");
  auto& request = command.State<v1::CompareRequest>();
  command.Field("--score COL", request, "score",
                "A column of scores; give A, then B, then any others");
  command.Field("--margin D", request, "margin",
                "Exit with 1 unless A is shown to be at most D worse than B");
  FinishScoreCommand(command, request, [](const client::EvaluationClient& client, auto&... input) {
    return client.Compare(input...);
  });
}

}  // namespace rankbound::cli

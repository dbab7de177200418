#include "client/cli/commands.h"
#include "client/cli/score_command.h"

namespace rankbound::cli {

void AddCompareCommand(Command program) {
  Command command =
      program.Subcommand("compare", "Bound the difference between scorers, or between two samples");
  auto& request = command.State<v1::CompareRequest>();
  command.Field("--score COL", request, "score",
                "A column of scores; give A, then B, then any others");
  command.Field("--margin D", request, "margin",
                "Exit with 1 unless A is shown to be at most D worse than B");
  command.Field("--lower-is-positive-for COL", request, "lower_is_positive_for",
                "For this scorer a lower score stands for the positive class; may be repeated");
  auto& baseline = command.State<std::string>();
  command.Option("--baseline FILE", baseline,
                 "Another sample of the same scorer; A is FILE, and B is this");
  command.NameField("baseline", "--baseline FILE");
  command.Option(
      "--baseline-dataset NAME",
      [&request](const std::string& name) {
        request.mutable_baseline()->set_dataset(name);
        return absl::OkStatus();
      },
      "The same from a data set on the server");
  command.Field("--between COL=A,B", request, "between",
                "Compare one scorer on the rows that have A in that column with those that have B");
  FinishScoreCommand(command, request,
                     [&baseline](const client::EvaluationClient& client,
                                 v1::CompareRequest& options, client::ByteSource* table) {
                       if (baseline.empty())
                         return table != nullptr ? client.Compare(options, *table)
                                                 : client.Compare(options);
                       options.mutable_baseline()->set_file_name(ShownName({baseline}));
                       return client.Compare(options, table, *OpenTable({baseline}));
                     });
}

}  // namespace rankbound::cli

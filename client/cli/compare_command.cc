#include "client/cli/commands.h"
#include "client/cli/score_command.h"

namespace rankbound::cli {

void AddCompareCommand(Command program) {
  Command command = program.Subcommand(
      "compare", "Bound the difference between scorers, or between two samples.");
  command.Example("rankbound compare scores.csv --score score --score old_score --margin 0.01");
  command.Example("rankbound compare scores.csv --baseline last_year.csv --score score");
  command.Example("rankbound compare scores.csv --between region=north,south --score score");
  auto& request = command.State<v1::CompareRequest>();
  command.Group("Columns");
  command.Field("--score COL", request, "score");
  AddLabelFlags(command, request);
  command.Field("--lower-is-positive-for COL", request, "lower_is_positive_for");
  command.Group("Figure");
  command.Field("--figure ID", request, "figure");
  command.Field("--threshold T", request, "threshold");
  command.Field("--prevalence P", request, "prevalence");
  command.Field("--at-specificity S", request, "at_specificity");
  command.Field("--at-fpr RATE", request, "at_fpr");
  command.Field("--fpr-range LOW,HIGH", request, "fpr_range");
  command.Field("--phi SPEC", request, "phi");
  command.Field("--net-benefit T", request, "net_benefit");
  command.Group("Gate");
  command.Field("--margin D", request, "margin");
  command.Group("One scorer on two samples");
  auto& baseline = command.State<std::string>();
  command.Option("--baseline FILE", baseline, {request, "baseline"});
  command.Option(
      "--baseline-dataset NAME",
      [&request](const std::string& name) {
        request.mutable_baseline()->set_dataset(name);
        return absl::OkStatus();
      },
      "Take the earlier sample from a data set on the server.");
  command.Field("--between COL=A,B", request, "between");
  FinishScoreCommand(
      command, request,
      [&baseline](const client::EvaluationClient& client, v1::CompareRequest& options,
                  client::ByteSource* table, client::ByteSource* labels) {
        const auto earlier = baseline.empty() ? nullptr : OpenTable({baseline});
        if (earlier) options.mutable_baseline()->set_file_name(ShownName({baseline}));
        if (labels != nullptr) return client.Compare(options, table, earlier.get(), *labels);
        if (earlier) return client.Compare(options, table, *earlier);
        return table != nullptr ? client.Compare(options, *table) : client.Compare(options);
      });
}

}  // namespace rankbound::cli

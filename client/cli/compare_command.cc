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
  command.Field(
      "--score COL", request, "score",
      "Read a scorer from this column. Give it once for each scorer, with the challenger first.");
  AddLabelFlags(command, request);
  command.Field("--lower-is-positive-for COL", request, "lower_is_positive_for",
                "Say that for this scorer alone, a lower score stands for the positive class. It "
                "may be repeated.");
  command.Group("Figure");
  command.Field("--figure ID", request, "figure",
                "Compare this figure in place of the AUC, such as brier, average-precision, ks or "
                "sensitivity.");
  command.Field("--threshold T", request, "threshold",
                "Flag the rows that score at least this. Give it once, or once for each scorer.");
  command.Field("--prevalence P", request, "prevalence",
                "State the share of positives in the population, if it differs from the sample's.");
  command.Field("--at-specificity S", request, "at_specificity",
                "Compare tpr-at-fpr, the sensitivity, at this specificity.");
  command.Field("--at-fpr RATE", request, "at_fpr", "Compare it at this false-positive rate.");
  command.Field("--fpr-range LOW,HIGH", request, "fpr_range",
                "Compare partial-auc between these two false-positive rates.");
  command.Field("--phi SPEC", request, "phi", "Compare rank-statistic with this function.");
  command.Field("--net-benefit T", request, "net_benefit", "");
  command.Group("Gate");
  command.Field("--margin D", request, "margin",
                "Exit with status 1 unless the rows show that the first is at most this much "
                "worse than the second. Use 0 for \"no worse\".");
  command.Group("One scorer on two samples");
  auto& baseline = command.State<std::string>();
  command.Option("--baseline FILE", baseline,
                 "Compare the AUC in the table with the AUC in this earlier sample.");
  command.NameField("baseline", "--baseline FILE");
  command.Option(
      "--baseline-dataset NAME",
      [&request](const std::string& name) {
        request.mutable_baseline()->set_dataset(name);
        return absl::OkStatus();
      },
      "Take the earlier sample from a data set on the server.");
  command.Field("--between COL=A,B", request, "between",
                "Compare the rows that have the value A in this column with those that have B.");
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

#include "client/cli/commands.h"
#include "client/cli/score_command.h"

namespace rankbound::cli {

namespace {

void AddGateFlags(Command& command, v1::EvaluateRequest& request) {
  command.Group("Gates");
  command.Field("--at-least AUC", request, "at_least");
  command.Field("--require FIGURE=VALUE", request, "require");
  command.Field("--initial-auc AUC", request, "initial_auc");
}

void AddCutoffFlags(Command& command, v1::EvaluateRequest& request) {
  command.Group("Cut-offs");
  command.Field("--threshold T", request, "threshold");
  command.Field("--threshold-grade GRADE", request, "threshold_grade");
  command.Field("--min-sensitivity S", request, "min_sensitivity");
  command.Field("--min-specificity S", request, "min_specificity");
  command.Field("--min-precision P", request, "min_precision");
  command.Field("--prevalence P", request, "prevalence");
  command.Field("--gains", request, "gains");
}

void AddFurtherFigureFlags(Command& command, v1::EvaluateRequest& request) {
  command.Group("Further figures");
  command.Field("--figure ID", request, "figure");
  command.Field("--at-specificity S,...", request, "at_specificity");
  command.Field("--at-fpr RATE,...", request, "at_fpr");
  command.Field("--fpr-range LOW,HIGH", request, "fpr_range");
  command.Field("--phi SPEC", request, "phi");
  command.Field("--bandwidth H", request, "bandwidth");
  command.Field("--sides both|lower|upper", request, "sides");
  command.Field("--bootstrap N", request, "bootstrap");
  command.Field("--seed N", request, "seed");
  command.Field("--baselines", request, "baselines");
}

void AddBinFlags(Command& command, v1::EvaluateRequest& request) {
  command.Group("Counts per bin, for very large data");
  command.Field("--binned", request, "binned");
  command.Field("--positives COL", request, "positives");
  command.Field("--negatives COL", request, "negatives");
}

}  // namespace

void AddEvaluateCommand(Command program) {
  Command command = program.Subcommand(
      "evaluate", "Bound the AUC of a column of scores, and what a cut-off does.");
  command.Example("rankbound evaluate scores.csv --label label --score score --at-least 0.7");
  command.Example(
      "rankbound evaluate scores.csv --subject customer --by region --report report.html");
  command.Example("rankbound evaluate scores.csv --min-specificity 0.9 --prevalence 0.05");
  auto& request = command.State<v1::EvaluateRequest>();
  command.Group("Columns");
  command.Field("--score COL", request, "score");
  AddLabelFlags(command, request);
  command.Field("--class-score CLASS=COL", request, "class_scores");
  command.Field("--average ovo|ovr", request, "average");
  AddGateFlags(command, request);
  AddCutoffFlags(command, request);
  command.Group("Scores that are probabilities");
  command.Field("--calibration", request, "calibration");
  command.Field("--calibration-by COL", request, "calibration_column");
  command.Field("--net-benefit T,...", request, "net_benefit");
  AddFurtherFigureFlags(command, request);
  AddBinFlags(command, request);
  FinishScoreCommand(command, request,
                     [](const client::EvaluationClient& client, const v1::EvaluateRequest& options,
                        client::ByteSource* table, client::ByteSource* labels) {
                       if (labels != nullptr) return client.Evaluate(options, table, *labels);
                       return table != nullptr ? client.Evaluate(options, *table)
                                               : client.Evaluate(options);
                     });
}

}  // namespace rankbound::cli

#include "client/cli/commands.h"
#include "client/cli/score_command.h"

namespace rankbound::cli {

void AddEvaluateCommand(Command program) {
  Command command = program.Subcommand(
      "evaluate", "Bound the AUC of a column of scores, and what a cut-off does");
  auto& request = command.State<v1::EvaluateRequest>();
  command.Field("--score COL", request, "score", "The column of scores");
  command.Field("--at-least AUC", request, "at_least",
                "Exit with 1 unless the true AUC is shown to reach this");
  command.Field("--require FIGURE=VALUE", request, "require",
                "The same for any figure, such as gini=0.5 or sensitivity=0.9; may be repeated");
  command.Field("--initial-auc AUC", request, "initial_auc",
                "Test whether the AUC has fallen below this earlier value");
  command.Field("--threshold T", request, "threshold",
                "Sensitivity, specificity and precision when rows are flagged from this score up; "
                "may be repeated");
  command.Field("--threshold-grade GRADE", request, "threshold_grade",
                "The same from one of the --grades on");
  command.Field("--min-sensitivity S", request, "min_sensitivity",
                "Choose a threshold that guarantees this sensitivity");
  command.Field("--min-specificity S", request, "min_specificity",
                "Choose a threshold that guarantees this specificity");
  command.Field("--min-precision P", request, "min_precision",
                "Choose a threshold that guarantees this precision");
  command.Field("--prevalence P", request, "prevalence",
                "The share of positives in the population, if it is not the sample's");
  command.Field("--gains", request, "gains",
                "Also a table of what flagging 10%, 20% and so on would catch");
  command.Field("--at-specificity S,...", request, "at_specificity",
                "The sensitivity at these specificities");
  command.Field("--class-score CLASS=COL", request, "class_scores",
                "For several classes: a class and its column of scores; give each");
  command.Field("--average ovo|ovr", request, "average",
                "Of several classes: one against one (the default), or against the rest");
  command.Field("--sides both|lower|upper", request, "sides", "Which ends to bound (both)");
  command.Field("--fpr-range LOW,HIGH", request, "fpr_range",
                "The partial AUC between these rates");
  command.Field("--at-fpr RATE,...", request, "at_fpr",
                "The true-positive rate at these false-positive rates");
  command.Field("--phi SPEC", request, "phi",
                "A rank statistic: mww, polynomial:Q, best:U0 or table:U=V,...; may be repeated");
  command.Field("--bandwidth H", request, "bandwidth", "Of the smoothed rank statistics");
  command.Field("--bootstrap N", request, "bootstrap",
                "Also an approximate interval from N resamples");
  command.Field("--seed N", request, "seed", "Of the bootstrap (0)");
  command.Field("--baselines", request, "baselines",
                "Also the dominance, Chernoff and Agarwal intervals");
  command.Field("--binned", request, "binned", "The scores are bins; bound the AUC before binning");
  command.Field("--positives COL", request, "positives",
                "How many positives have the row's score, in place of --label");
  command.Field("--negatives COL", request, "negatives", "How many negatives have it");
  FinishScoreCommand(command, request,
                     [](const client::EvaluationClient& client, const v1::EvaluateRequest& options,
                        client::ByteSource* table) {
                       return table != nullptr ? client.Evaluate(options, *table)
                                               : client.Evaluate(options);
                     });
}

}  // namespace rankbound::cli

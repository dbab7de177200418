#include "client/cli/commands.h"
#include "client/cli/score_command.h"

namespace rankbound::cli {

namespace {

void AddGateFlags(Command& command, v1::EvaluateRequest& request) {
  command.Group("Gates");
  command.Field("--at-least AUC", request, "at_least",
                "Exit with status 1 unless the rows show that the true AUC is at least this.");
  command.Field(
      "--require FIGURE=VALUE", request, "require",
      "Exit with status 1 unless the rows show that this figure is at least as good as this "
      "value, as in gini=0.5 or brier=0.1. Write 'share-flagged<=0.2' for a limit from above. "
      "It may be repeated.");
  command.Field("--initial-auc AUC", request, "initial_auc",
                "Test whether the AUC has fallen below this earlier value. To make that a gate, "
                "add --require auc-change=-0.02, for example.");
}

void AddCutoffFlags(Command& command, v1::EvaluateRequest& request) {
  command.Group("Cut-offs");
  command.Field("--threshold T", request, "threshold",
                "Give the sensitivity, specificity and precision of flagging the rows that score "
                "at least this. It may be repeated.");
  command.Field("--threshold-grade GRADE", request, "threshold_grade",
                "Give the threshold as one of the --grades.");
  command.Field("--min-sensitivity S", request, "min_sensitivity",
                "Choose a threshold that guarantees this sensitivity.");
  command.Field("--min-specificity S", request, "min_specificity",
                "Choose a threshold that guarantees this specificity.");
  command.Field("--min-precision P", request, "min_precision",
                "Choose a threshold that guarantees this precision.");
  command.Field("--prevalence P", request, "prevalence",
                "State the share of positives in the population, if it differs from the sample's.");
  command.Field("--gains", request, "gains",
                "Add a table of what you would catch by flagging 10%, 20% and so on of the rows.");
}

void AddFurtherFigureFlags(Command& command, v1::EvaluateRequest& request) {
  command.Group("Further figures");
  command.Field(
      "--figure ID", request, "figure",
      "Give this figure with its bounds, also for each segment: brier, average-precision, "
      "ks, sensitivity and others. It may be repeated.");
  command.Field("--at-specificity S,...", request, "at_specificity",
                "Give the sensitivity at each of these specificities.");
  command.Field("--at-fpr RATE,...", request, "at_fpr",
                "Give the sensitivity at each of these false-positive rates.");
  command.Field("--fpr-range LOW,HIGH", request, "fpr_range",
                "Give the partial AUC between these two false-positive rates.");
  command.Field("--phi SPEC", request, "phi",
                "Give a rank statistic, which can reward the top of the list more than the AUC "
                "does. SPEC is mww, polynomial:Q, best:U0 or table:U=V,... It may be repeated.");
  command.Field("--bandwidth H", request, "bandwidth",
                "Smooth the ranks for --phi over this distance, in units of the score.");
  command.Field("--sides both|lower|upper", request, "sides",
                "Bound the AUC from both sides (the default), only from below or only from above.");
  command.Field("--bootstrap N", request, "bootstrap",
                "Add an approximate interval from N bootstrap resamples.");
  command.Field("--seed N", request, "seed",
                "Draw the resamples with this seed. The default is 0.");
  command.Field("--baselines", request, "baselines",
                "Add three simpler guaranteed intervals for comparison: dominance, Chernoff's and "
                "Agarwal's.");
}

void AddBinFlags(Command& command, v1::EvaluateRequest& request) {
  command.Group("Counts per bin, for very large data");
  command.Field("--binned", request, "binned",
                "Take the scores as bins, and bound the AUC that they had before binning.");
  command.Field(
      "--positives COL", request, "positives",
      "Read from this column how many positives have the row's score. It replaces --label.");
  command.Field("--negatives COL", request, "negatives",
                "Read from this column how many negatives have the row's score.");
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
  command.Field(
      "--score COL", request, "score",
      "Read the scores from this column. A usual name, such as score, is found without it.");
  AddLabelFlags(command, request);
  command.Field("--class-score CLASS=COL", request, "class_scores",
                "With three or more classes, name a class and its column of scores. Repeat it for "
                "each class.");
  command.Field("--average ovo|ovr", request, "average",
                "Average the AUC over all pairs of classes (ovo, the default), or over each class "
                "against the rest (ovr).");
  AddGateFlags(command, request);
  AddCutoffFlags(command, request);
  command.Group("Scores that are probabilities");
  command.Field("--calibration", request, "calibration", "");
  command.Field("--calibration-by COL", request, "calibration_column", "");
  command.Field("--net-benefit T,...", request, "net_benefit", "");
  AddFurtherFigureFlags(command, request);
  AddBinFlags(command, request);
  FinishScoreCommand(command, request,
                     [](const client::EvaluationClient& client, const v1::EvaluateRequest& options,
                        client::ByteSource* table) {
                       return table != nullptr ? client.Evaluate(options, *table)
                                               : client.Evaluate(options);
                     });
}

}  // namespace rankbound::cli

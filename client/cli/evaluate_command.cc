#include "client/cli/commands.h"
#include "client/cli/score_command.h"

namespace rankbound::cli {

void AddEvaluateCommand(Command program) {
  Command command = program.Subcommand("evaluate", "Bound the AUC of a column of scores");
  auto& request = command.State<v1::EvaluateRequest>();
  command.Field("--score COL", request, "score", "The column of scores");
  command.Field("--at-least AUC", request, "at_least",
                "Exit with 1 unless the true AUC is shown to reach this");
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
  FinishScoreCommand(command, request, [](const client::EvaluationClient& client, auto&... input) {
    return client.Evaluate(input...);
  });
}

}  // namespace rankbound::cli

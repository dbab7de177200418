#include "client/cli/commands.h"
#include "client/cli/output.h"
#include "client/cli/session.h"
#include "client/cpp/evaluation_client.h"

namespace rankbound::cli {

void AddPlanCommand(Command program) {
  Command command = program.Subcommand("plan", "Say how many rows it takes to pass a gate");
  auto& request = command.State<v1::PlanSampleSizeRequest>();
  command.Field("--auc AUC", request, "auc", "The true AUC that you expect");
  command.Field("--at-least AUC", request, "at_least", "The AUC to be shown");
  command.Field("--prevalence SHARE", request, "prevalence", "The share of positive rows (0.5)");
  command.Field("--power CHANCE", request, "power", "The chance of passing (0.8)");
  command.Field("--confidence LEVEL", request, "confidence", "Of the gate (0.95)");
  command.Run([&](Session& session) {
    if (request.auc() == 0 || request.at_least() == 0) {
      FailUsage("plan needs --auc and --at-least, both above 0, as in --auc 0.85 --at-least 0.8");
    }
    const auto plan =
        OrFail(client::EvaluationClient(session.connection()).PlanSampleSize(request));
    if (session.PrintJson(plan)) return ExitStatus::kDone;
    PrintLine(plan.summary());
    Print(plan.details());
    return ExitStatus::kDone;
  });
}

}  // namespace rankbound::cli

#include "client/cli/commands.h"
#include "client/cli/output.h"
#include "client/cli/session.h"
#include "client/cpp/evaluation_client.h"

namespace rankbound::cli {

void AddPlanCommand(Command program) {
  Command command = program.Subcommand("plan", "Say how many rows it takes to pass a gate.");
  command.Example("rankbound plan --auc 0.85 --at-least 0.8 --prevalence 0.1");
  auto& request = command.State<v1::PlanSampleSizeRequest>();
  command.Field("--auc AUC", request, "auc", "State the true AUC that you expect.");
  command.Field("--at-least AUC", request, "at_least", "State the AUC that the gate will ask for.");
  command.Field("--prevalence SHARE", request, "prevalence",
                "State the share of rows that will be positive. The default is 0.5.");
  command.Field("--power CHANCE", request, "power",
                "Plan for this chance of passing the gate. The default is 0.8.");
  command.Field("--confidence LEVEL", request, "confidence",
                "Plan for a gate with this confidence. The default is 0.95.");
  command.Field("--width W", request, "width", "");
  command.Field("--other-auc AUC", request, "other_auc", "");
  command.Field("--correlation R", request, "correlation", "");
  command.Field("--margin D", request, "margin", "");
  command.Run([&](Session& session) {
    const auto plan =
        OrFail(client::EvaluationClient(session.connection()).PlanSampleSize(request));
    if (session.PrintJson(plan)) return ExitStatus::kDone;
    PrintLine(plan.summary());
    Print(plan.details());
    return ExitStatus::kDone;
  });
}

}  // namespace rankbound::cli

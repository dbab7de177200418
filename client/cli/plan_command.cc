#include "client/cli/commands.h"
#include "client/cli/output.h"
#include "client/cli/session.h"
#include "client/cpp/evaluation_client.h"

namespace rankbound::cli {

void AddPlanCommand(Command program) {
  Command command = program.Subcommand(
      "plan", "Say how many rows it takes to pass a gate, reach a width or win a comparison.");
  command.Example("rankbound plan --auc 0.85 --at-least 0.8 --prevalence 0.1");
  command.Example("rankbound plan --auc 0.85 --width 0.05");
  command.Example("rankbound plan --auc 0.85 --other-auc 0.82 --correlation 0.7");
  auto& request = command.State<v1::PlanSampleSizeRequest>();
  command.Field("--auc AUC", request, "auc");
  command.Field("--at-least AUC", request, "at_least");
  command.Field("--prevalence SHARE", request, "prevalence");
  command.Field("--power CHANCE", request, "power");
  command.Field("--confidence LEVEL", request, "confidence");
  command.Field("--width W", request, "width");
  command.Field("--other-auc AUC", request, "other_auc");
  command.Field("--correlation R", request, "correlation");
  command.Field("--margin D", request, "margin");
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

#ifndef RANKBOUND_CLIENT_CLI_SCORE_COMMAND_H_
#define RANKBOUND_CLIENT_CLI_SCORE_COMMAND_H_

#include <string>

#include "client/cli/command.h"
#include "client/cli/files.h"
#include "client/cli/output.h"
#include "client/cli/session.h"
#include "client/cli/table_flags.h"
#include "client/cpp/evaluation_client.h"

namespace rankbound::cli {

// What `evaluate` and `compare` share: their input, most flags, and how they answer.
// `call` takes the client, the request and, unless the table is stored, its bytes.
template <typename Request, typename Call>
void FinishScoreCommand(Command& command, Request& request, Call call) {
  struct Paths {
    std::string input;
    std::string report;
  };
  auto& paths = command.State<Paths>();
  command.Argument("FILE", paths.input, "The table, or - for standard input", /*required=*/false);
  command.Field("--dataset NAME", request, "table.dataset",
                "A data set on the server, in place of FILE");
  command.Field("--label COL", request, "label", "The column of true classes");
  command.Field("--positive VALUE", request, "positive", "The label of the positive class");
  command.Field("--lower-is-positive", request, "lower_is_positive",
                "A lower score stands for the positive class");
  command.Field("--confidence LEVEL", request, "confidence", "Of every interval (0.95)");
  command.Field("--by COL", request, "by", "Also bound each segment, all at once");
  command.Field("--count COL", request, "count",
                "How many identical rows were observed for each row; not for sampling weights");
  command.Field("--weight COL", request, "weight", "Sampling weights; no guarantee applies");
  command.Field("--subject COL", request, "subject", "Whom each row is about, if subjects repeat");
  command.Field("--curve", request, "curve", "Also the ROC curve and its band (in --json), and KS");
  command.Option("--report OUT.html", paths.report, "Write a self-contained report");
  AddTableFlags(command, *request.mutable_table()->mutable_options());

  command.Run([&request, &paths, call](Session& session) {
    const bool is_stored = !request.table().dataset().empty();
    if (is_stored == !paths.input.empty()) {
      FailUsage("give one FILE (- for standard input), or else --dataset NAME");
    }
    CheckWritable(paths.report);
    request.set_report(!paths.report.empty());
    request.set_details(!session.json());
    const auto input = is_stored ? nullptr : OpenInput(paths.input);
    const client::EvaluationClient client(is_stored ? session.remote_connection()
                                                    : session.connection());
    auto response = OrFail(is_stored ? call(client, request) : call(client, request, *input));

    if (request.report()) WriteFile(paths.report, response.report_html());
    response.clear_report_html();
    if (paths.report != "-" && !session.PrintJson(response)) {
      PrintLine(response.summary());
      Print(response.details());
    }
    session.WarnOf(response);
    const bool is_held = response.has_gate() && response.verdict() != v1::VERDICT_PASS;
    return is_held ? ExitStatus::kNotPassed : ExitStatus::kDone;
  });
}

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_SCORE_COMMAND_H_

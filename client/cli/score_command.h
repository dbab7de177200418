#ifndef RANKBOUND_CLIENT_CLI_SCORE_COMMAND_H_
#define RANKBOUND_CLIENT_CLI_SCORE_COMMAND_H_

#include <algorithm>
#include <string>
#include <vector>

#include "client/cli/command.h"
#include "client/cli/files.h"
#include "client/cli/output.h"
#include "client/cli/session.h"
#include "client/cli/table_flags.h"
#include "client/cpp/evaluation_client.h"

namespace rankbound::cli {

// Writes the report if there is a path for it, prints the answer, and gives the verdict's status.
template <typename Response>
ExitStatus Answer(Response response, const std::string& report_path, Session& session) {
  if (!report_path.empty()) WriteFile(report_path, response.report_html());
  response.clear_report_html();
  if (report_path != "-" && !session.PrintJson(response)) {
    PrintLine(response.summary());
    Print(response.details());
  }
  session.WarnOf(response);
  const bool is_held =
      response.verdict() != v1::VERDICT_UNSPECIFIED && response.verdict() != v1::VERDICT_PASS;
  return is_held ? ExitStatus::kNotPassed : ExitStatus::kDone;
}

template <typename Request>
void AddLabelFlags(Command& command, Request& request) {
  command.Field("--label COL", request, "label");
  command.Field("--positive VALUE", request, "positive");
  command.Field("--lower-is-positive", request, "lower_is_positive");
  command.Field("--grades A,B,...", request, "grades");
}

template <typename Request>
void AddSampleFlags(Command& command, Request& request) {
  command.Group("How the rows were sampled");
  command.Field("--subject COL", request, "subject");
  AddDesignFlags(command, request);
  command.Field("--ignore COL", request, "ignore");
  command.Field("--count COL", request, "count");
  command.Field("--fold COL", request, "fold_column");
  command.Field("--forward", request, "forward");
  command.Field("--repeat COL", request, "repeat_column");
  command.Field("--group COL", request, "group_column");
}

// What `evaluate` and `compare` share: their input, most flags, and how they answer.
// `call` takes the client, the request, the table's bytes, or null if it is stored, and those of
// the labels, or null if there are none.
template <typename Request, typename Call>
void FinishScoreCommand(Command& command, Request& request, Call call) {
  struct Paths {
    TablePaths input;
    std::string labels;
    std::string report;
    std::vector<std::string> by;
  };
  auto& paths = command.State<Paths>();
  command.TableArgument(paths.input, "", /*required=*/false);
  command.Group("Labels in a second file");
  command.Option("--labels FILE", paths.labels, {request, "label_table"});
  command.Field("--id COL", request, "id_column");
  AddSampleFlags(command, request);
  command.Group("Censored outcomes");
  command.Field("--event-time COL", request, "event_time_column");
  command.Field("--horizon T", request, "horizon");
  command.Group("Output");
  command.Field("--confidence LEVEL", request, "confidence");
  command.Option("--by COL", paths.by, {request, "by"});
  command.Field("--every-segment", request, "every_segment");
  command.Field("--curve", request, "curve");
  command.Field("--no-bands", request, "no_bands");
  command.Option("--report OUT.html", paths.report, "Write a self-contained report to this file.");
  AddTableFlags(command, *request.mutable_table()->mutable_options());
  command.Field("--dataset NAME", request, "table.dataset");
  command.Run([&request, &paths, call](Session& session) {
    const bool is_stored = !request.table().dataset().empty();
    if (is_stored == !paths.input.empty()) {
      FailUsage("give a FILE (- for standard input), or else --dataset NAME");
    }
    CheckWritable(paths.report);
    request.set_report(!paths.report.empty());
    request.set_details(!session.json());
    for (const std::string& column : paths.by) {
      *(request.by().empty() ? request.mutable_by() : request.add_by_columns()) = column;
    }
    if (!is_stored) request.mutable_table()->set_file_name(ShownName(paths.input));
    const auto input = is_stored ? nullptr : OpenTable(paths.input);
    if (paths.labels == "-" && std::ranges::count(paths.input, "-") > 0)
      FailUsage("only one of FILE and --labels can be standard input");
    const auto labels = paths.labels.empty() ? nullptr : OpenTable({paths.labels});
    if (labels) request.mutable_label_table()->set_file_name(ShownName({paths.labels}));
    const client::EvaluationClient client(is_stored ? session.remote_connection()
                                                    : session.connection());
    return Answer(OrFail(call(client, request, input.get(), labels.get())), paths.report, session);
  });
}

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_SCORE_COMMAND_H_

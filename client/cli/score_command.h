#ifndef RANKBOUND_CLIENT_CLI_SCORE_COMMAND_H_
#define RANKBOUND_CLIENT_CLI_SCORE_COMMAND_H_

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
  command.Field(
      "--label COL", request, "label",
      "Read the true classes from this column. A usual name, such as label, is found without it.");
  command.Field(
      "--positive VALUE", request, "positive",
      "Take this label as the positive class. 0/1, true/false and yes/no do not need it.");
  command.Field(
      "--lower-is-positive", request, "lower_is_positive",
      "Say that a lower score stands for the positive class, as with a credit score and defaults.");
  command.Field(
      "--grades A,B,...", request, "grades",
      "Take the scores as these grades, listed from the least to the most likely to be positive.");
}

template <typename Request>
void AddSampleFlags(Command& command, Request& request) {
  command.Group("How the rows were sampled");
  command.Field("--subject COL", request, "subject",
                "Name the column that says whom each row is about, if a customer or patient can "
                "have several rows.");
  AddDesignFlags(command, request);
  command.Field(
      "--ignore COL", request, "ignore",
      "Say that this column tells nothing about how the rows were sampled, even if it looks "
      "like an id, a fold, a weight or a count. It may be repeated.");
  command.Field("--count COL", request, "count",
                "Read from this column how many times each row was really observed. Do not use it "
                "for sampling weights.");
  command.Field(
      "--fold COL", request, "fold_column",
      "Name the column of cross-validation folds. The AUC is then the mean over the folds.");
  command.Field("--forward", request, "forward", "");
  command.Field("--repeat COL", request, "repeat_column",
                "If the cross-validation was repeated, name the column that says which repeat a "
                "row is from.");
  command.Field(
      "--group COL", request, "group_column",
      "Rank the rows within each group, such as a user. The AUC is then the mean over the groups.");
}

// What `evaluate` and `compare` share: their input, most flags, and how they answer.
// `call` takes the client, the request, and the table's bytes, or null if it is stored.
template <typename Request, typename Call>
void FinishScoreCommand(Command& command, Request& request, Call call) {
  struct Paths {
    TablePaths input;
    std::string report;
    std::vector<std::string> by;
  };
  auto& paths = command.State<Paths>();
  command.TableArgument(paths.input, "", /*required=*/false);
  AddSampleFlags(command, request);
  command.Group("Censored outcomes");
  command.Field("--event-time COL", request, "event_time_column", "");
  command.Field("--horizon T", request, "horizon", "");
  command.Group("Output");
  command.Field("--confidence LEVEL", request, "confidence",
                "Give every interval this confidence. The default is 0.95.");
  command.Option("--by COL", paths.by,
                 "Also give the result for each value of this column. Repeat it to combine "
                 "columns. COL:month, COL:quarter and COL:year group dates.");
  command.NameField("by", "--by COL");
  command.Field(
      "--every-segment", request, "every_segment",
      "Pass a gate only if each segment of --by is shown to pass it. By default, a segment "
      "that is shown to fail fails the gate.");
  command.Field("--curve", request, "curve",
                "Add the KS statistic and bounds on the average precision. With --json, also give "
                "the curves and their bands.");
  command.Field("--no-bands", request, "no_bands", "");
  command.Option("--report OUT.html", paths.report, "Write a self-contained report to this file.");
  AddTableFlags(command, *request.mutable_table()->mutable_options());
  command.Field("--dataset NAME", request, "table.dataset",
                "Read a data set that is stored on the server, in place of FILE.");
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
    const client::EvaluationClient client(is_stored ? session.remote_connection()
                                                    : session.connection());
    return Answer(OrFail(call(client, request, input.get())), paths.report, session);
  });
}

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_SCORE_COMMAND_H_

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
  command.Field("--dataset NAME", request, "table.dataset",
                "A data set on the server, in place of FILE");
  command.Field("--label COL", request, "label", "The column of true classes");
  command.Field("--positive VALUE", request, "positive", "The label of the positive class");
  command.Field("--lower-is-positive", request, "lower_is_positive",
                "A lower score stands for the positive class");
  command.Field("--confidence LEVEL", request, "confidence", "Of every interval (0.95)");
  command.Option("--by COL", paths.by,
                 "Also bound each segment, all at once. Repeat it to combine columns; COL:month, "
                 "COL:quarter and COL:year group dates");
  command.NameField("by", "--by COL");
  command.Field("--grades A,B,...", request, "grades",
                "The scores are these grades, from the least to the most likely to be positive");
  command.Field("--count COL", request, "count",
                "How many identical rows were observed for each row; not for sampling weights");
  command.Field("--weight COL", request, "weight", "Sampling weights");
  command.Field("--max-weight W", request, "max_weight",
                "The largest weight that any row could have had; needed unless the weights take "
                "only a few values");
  command.Field("--max-positive-weight W", request, "max_positive_weight",
                "The same for the positives, if it differs");
  command.Field("--subject COL", request, "subject", "Whom each row is about, if subjects repeat");
  command.Field("--weigh-equally subjects|rows", request, "weigh_equally",
                "With --subject, which AUC is meant (subjects, but rows with --weight)");
  command.Field("--max-subject-rows N", request, "max_subject_rows",
                "Where rows weigh equally, the most rows that any subject could have had");
  command.Field("--fold COL", request, "fold_column",
                "Folds of a cross-validation; the AUC is the mean over them");
  command.Field("--group COL", request, "group_column",
                "Groups such as users; the AUC is the mean of each group's own");
  command.Field(
      "--curve", request, "curve",
      "Also the curves and their bands (in --json), KS, and bounds on the average precision");
  command.Option("--report OUT.html", paths.report, "Write a self-contained report");
  AddTableFlags(command, *request.mutable_table()->mutable_options());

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

#include <string>

#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/score_command.h"
#include "client/cli/session.h"
#include "client/cli/table_flags.h"
#include "client/cpp/drift_client.h"

namespace rankbound::cli {
namespace {

struct DriftPaths {
  TablePaths table;
  TablePaths baseline;
  std::string report;
};

ExitStatus RunDrift(const DriftPaths& paths, v1::DriftRequest& request, Session& session) {
  if (request.table().dataset().empty() == paths.table.empty())
    FailUsage("give a FILE (- for standard input), or else --dataset NAME");
  if (request.baseline().dataset().empty() == paths.baseline.empty())
    FailUsage("give the rows to compare with as --baseline FILE, or else --baseline-dataset NAME");
  if (paths.table == TablePaths{"-"} && paths.baseline == paths.table)
    FailUsage("only one of the two tables can come from standard input");
  CheckWritable(paths.report);
  request.set_report(!paths.report.empty());
  request.set_details(!session.json());
  const auto open = [](const TablePaths& files, v1::TableInput& input) {
    if (!files.empty()) input.set_file_name(ShownName(files));
    return files.empty() ? nullptr : OpenTable(files);
  };
  const auto table = open(paths.table, *request.mutable_table());
  const auto baseline = open(paths.baseline, *request.mutable_baseline());
  const client::DriftClient client(table && baseline ? session.connection()
                                                     : session.remote_connection());
  return Answer(OrFail(client.Drift(request, table.get(), baseline.get())), paths.report, session);
}

}  // namespace

void AddDriftCommand(Command program) {
  Command command = program.Subcommand(
      "drift", "Tell whether two tables differ, by how much at least, and in which columns.");
  command.Example("rankbound drift this_year.csv --baseline last_year.csv");
  command.Example(
      "rankbound drift this_year.csv --baseline last_year.csv --score pd --grade rating "
      "--at-most 0.6");
  auto& request = command.State<v1::DriftRequest>();
  auto& paths = command.State<DriftPaths>();
  command.TableArgument(paths.table, "", /*required=*/false);
  command.Option("--baseline FILE", paths.baseline, {request, "baseline"});
  command.Field("--at-most AUC", request, "at_most");
  command.Group("Columns");
  command.Field("--score COL", request, "score");
  command.Field("--grade COL", request, "grade_column");
  command.Field("--ignore COL", request, "ignore");
  command.Field("--feature COL", request, "feature");
  command.Group("How the rows were sampled");
  command.Field("--subject COL", request, "subject");
  command.Field("--weigh-equally rows|subjects", request, "weigh_equally");
  command.Field("--max-subject-rows N", request, "max_subject_rows");
  command.Field("--independent-rows", request, "independent_rows");
  command.Field("--weight COL", request, "weight");
  command.Field("--max-weight W", request, "max_weight");
  command.Group("Output");
  command.Field("--confidence LEVEL", request, "confidence");
  command.Field("--seed N", request, "seed");
  command.Option("--report OUT.html", paths.report, "Write a self-contained report to this file.");
  AddTableFlags(command, *request.mutable_table()->mutable_options());
  command.Field("--dataset NAME", request, "table.dataset");
  command.Option(
      "--baseline-dataset NAME",
      [&request](const std::string& name) {
        request.mutable_baseline()->set_dataset(name);
        return absl::OkStatus();
      },
      "Take the baseline from a data set on the server.");
  command.Run([&paths, &request](Session& session) { return RunDrift(paths, request, session); });
}

}  // namespace rankbound::cli

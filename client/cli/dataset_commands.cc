#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/output.h"
#include "client/cli/resource_commands.h"
#include "client/cli/table_flags.h"
#include "client/cpp/dataset_client.h"

namespace rankbound::cli {
namespace {

using client::DatasetClient;

void PrintDataset(const v1::Dataset& dataset, const Session& session) {
  if (session.PrintJson(dataset)) return;
  PrintTable(dataset.view().sections(0).table());
}

void PrintDatasets(const v1::ListDatasetsResponse& list) { PrintOverviews(list.datasets()); }

void AddUploadCommand(Command& group) {
  Command command = group.Subcommand("upload", "Store a table on the server.");
  command.Example("rankbound dataset upload scores.csv --id march --server localhost:50051");
  auto& path = command.State<TablePaths>();
  auto& request = command.State<v1::UploadDatasetRequest>();
  command.TableArgument(path);
  command.Field("--id ID", request, "dataset_id");
  AddTableFlags(command, *request.mutable_table()->mutable_options());
  command.Run([&](Session& session) {
    const DatasetClient client(session.remote_connection());
    PrintDataset(OrFail(client.Upload(request, *OpenTable(path))), session);
    return ExitStatus::kDone;
  });
}

}  // namespace

void AddDatasetCommands(Command program) {
  Command group = program.Subcommand("dataset", "Manage the tables that a server stores.");
  AddUploadCommand(group);
  AddListCommand<DatasetClient>(group, "List the data sets.", PrintDatasets);
  AddNamedCommand<DatasetClient>(
      group, "show", "Describe a data set.",
      [](const DatasetClient& client, const std::string& name, const Session& session) {
        PrintDataset(OrFail(client.Get(name)), session);
      });
  AddDeleteCommand<DatasetClient>(group, "Remove a data set.");
}

}  // namespace rankbound::cli

#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/named_inputs.h"
#include "client/cli/output.h"
#include "client/cli/table_flags.h"

namespace rankbound::cli {
namespace {

struct PredictArguments {
  std::string model;
  TablePaths file;
  v1::PredictRequest request;
};

ExitStatus Predict(PredictArguments& arguments, Session& session) {
  const bool stored = NamesStoredDataset(arguments.file, session);
  const auto table = stored ? client::ByteSource::FromMemory("") : OpenTable(arguments.file);
  const NamedModel model(arguments.model, session);
  v1::PredictRequest& request = arguments.request;
  request.set_name(model.model().name());
  request.set_csv(!session.json());
  if (stored) request.mutable_table()->set_dataset(arguments.file[0]);
  v1::PredictResponse whole;
  const auto receive = [&](const v1::PredictResponse& piece) {
    // An exception must not cross the client library, whose writer thread is running.
    try {
      session.WarnOf(piece);
      for (const std::string& text : piece.csv()) Print(text);
    } catch (const Failure& failure) {
      return failure.status;
    }
    if (session.json()) whole.MergeFrom(piece);
    return absl::OkStatus();
  };
  OrFail(client::ModelClient(session.connection()).Predict(request, *table, receive));
  session.PrintJson(std::move(whole));
  return ExitStatus::kDone;
}

}  // namespace

void AddPredictCommand(Command program) {
  Command command =
      program.Subcommand("predict", "Score rows with a model, and write the scores as CSV.");
  auto& arguments = command.State<PredictArguments>();
  command.Argument("MODEL", arguments.model,
                   "This is a model file or, with --server, the name of a stored model.");
  command.TableArgument(arguments.file, "datasets/NAME");
  command.Example("rankbound predict model.json new.csv --keep id --probability --reasons 3");
  command.Group("The output");
  command.Field("--keep COL", arguments.request, "keep");
  command.Field("--probability", arguments.request, "probability");
  command.Field("--reasons N", arguments.request, "reasons");
  command.Field("--reasons-for WHAT", arguments.request, "reasons_for");
  AddTableFlags(command, *arguments.request.mutable_table()->mutable_options());
  command.Field("--allow-empty COL", arguments.request, "allow_empty");
  command.Run([&](Session& session) { return Predict(arguments, session); });
}

}  // namespace rankbound::cli

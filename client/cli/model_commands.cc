#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/model_flags.h"
#include "client/cli/named_inputs.h"
#include "client/cli/output.h"
#include "client/cli/resource_commands.h"
#include "client/cli/training_flags.h"

namespace rankbound::cli {
namespace {

using client::ModelClient;

void PrintModel(const v1::Model& model, bool stored, const Session& session,
                bool shows_terms = false) {
  session.WarnOf(model);
  if (session.PrintJson(model)) return;
  PrintView(stored ? model.name() + ": " + model.summary() : model.summary(), model);
  if (shows_terms) Print(model.bound_details());
}

void AddShowModelCommand(Command& group) {
  Command command = group.Subcommand(
      "show", "Describe a model, its certificate and the columns that matter to it.");
  auto& argument = command.State<std::string>();
  auto& shows_terms = command.State<bool>();
  auto& report = command.State<std::string>();
  command.Example("rankbound model show model.json");
  command.Argument("MODEL", argument,
                   "This is a model file or, with --server, the name of a stored model.");
  AddTermsFlag(command, shows_terms);
  command.Option("--report OUT.html", report, "Write a report to this file.");
  command.Run([&](Session& session) {
    const NamedModel model(argument, session);
    WriteModelReport(model.model().name(), model.is_file() ? ShownName({argument}) : "", report,
                     session);
    if (report != "-") PrintModel(model.model(), !model.is_file(), session, shows_terms);
    return ExitStatus::kDone;
  });
}

void AddImportModelCommand(Command& group) {
  Command command = group.Subcommand("import", "Store a model file on a server.");
  command.Example("rankbound model import model.json --id loans --server localhost:50051");
  auto& path = command.State<std::string>();
  auto& request = command.State<v1::ImportModelRequest>();
  command.Argument("FILE", path, "This is the model file, or - for standard input.");
  command.Field("--id ID", request, "model_id");
  command.Run([&](Session& session) {
    const ModelClient client(session.remote_connection());
    PrintModel(OrFail(client.Import(request, *OpenInput(path))), true, session);
    return ExitStatus::kDone;
  });
}

// Not Command::Field, since messages about a table's `format` must not name this flag.
absl::Status SetFormat(const std::string& text, v1::ExportModelRequest& request) {
  if (text != "json" && text != "onnx") return absl::InvalidArgumentError("expected json or onnx");
  request.set_format(text == "onnx" ? v1::MODEL_FORMAT_ONNX : v1::MODEL_FORMAT_JSON);
  return absl::OkStatus();
}

void AddExportModelCommand(Command& group) {
  Command command = group.Subcommand("export", "Write a model as a model file or as ONNX.");
  auto& name = command.State<std::string>();
  auto& out = command.State<std::string>();
  auto& request = command.State<v1::ExportModelRequest>();
  command.Example("rankbound model export model.json --out model.onnx");
  command.Argument("MODEL", name,
                   "This is a model file or, with --server, the name of a stored model.");
  command.Option("--out FILE", out, "Write it to this file, and not to standard output.");
  command.Option(
      "--format NAME", [&request](const std::string& text) { return SetFormat(text, request); },
      "Write json or onnx. The default is onnx if --out ends in .onnx, and otherwise json.");
  command.Run([&](Session& session) {
    if (request.format() == v1::MODEL_FORMAT_UNSPECIFIED && out.ends_with(".onnx"))
      request.set_format(v1::MODEL_FORMAT_ONNX);
    // A stored model may go by its bare id here.
    const bool is_id = session.remote() && name != "-" && name.find('/') == std::string::npos &&
                       !std::filesystem::is_regular_file(name);
    const NamedModel model(is_id ? "models/" + name : name, session);
    WriteFile(
        out.empty() ? "-" : out,
        OrFail(ModelClient(session.connection()).Export(model.model().name(), request.format())));
    return ExitStatus::kDone;
  });
}

}  // namespace

void AddModelCommands(Command program) {
  Command group = program.Subcommand(
      "model", "Look at a model, export it, or manage the models that a server stores.");
  AddListCommand<ModelClient>(group, "List the stored models.",
                              [](const auto& list) { PrintOverviews(list.models()); });
  AddShowModelCommand(group);
  AddImportModelCommand(group);
  AddExportModelCommand(group);
  AddDeleteCommand<ModelClient>(group, "Remove a stored model.");
}

}  // namespace rankbound::cli

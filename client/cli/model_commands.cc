#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/named_inputs.h"
#include "client/cli/output.h"
#include "client/cli/resource_commands.h"

namespace rankbound::cli {
namespace {

using client::ModelClient;

void PrintModel(const v1::Model& model, bool stored, const Session& session) {
  if (session.PrintJson(model)) return;
  PrintView(stored ? model.name() + ": " + model.summary() : model.summary(), model);
}

void AddShowModelCommand(Command& group) {
  Command command = group.Subcommand("show", "Describe a model and its certificate");
  auto& argument = command.State<std::string>();
  command.Argument("MODEL", argument, "A model file, or models/NAME");
  command.Run([&](Session& session) {
    const NamedModel model(argument, session);
    PrintModel(model.model(), !model.is_file(), session);
    return ExitStatus::kDone;
  });
}

void AddImportModelCommand(Command& group) {
  Command command = group.Subcommand("import", "Store a model file");
  auto& path = command.State<std::string>();
  auto& request = command.State<v1::ImportModelRequest>();
  command.Argument("FILE", path, "The model file, or - for standard input");
  command.Field("--id ID", request, "model_id", "What to call it");
  command.Run([&](Session& session) {
    const ModelClient client(session.remote_connection());
    PrintModel(OrFail(client.Import(request, *OpenInput(path))), true, session);
    return ExitStatus::kDone;
  });
}

void AddExportModelCommand(Command& group) {
  Command command = group.Subcommand("export", "Write a stored model's file");
  auto& name = command.State<std::string>();
  auto& out = command.State<std::string>();
  command.Argument("NAME", name, "Its name or id");
  command.Option("--out MODEL", out, "Where to write it; standard output by default");
  command.Run([&](Session& session) {
    WriteFile(out.empty() ? "-" : out,
              OrFail(ModelClient(session.remote_connection()).Export(name)));
    return ExitStatus::kDone;
  });
}

}  // namespace

void AddModelCommands(Command program) {
  Command group = program.Subcommand("model", "Look at models, and manage those a server stores");
  AddListCommand<ModelClient>(group, "List the models",
                              [](const auto& list) { PrintOverviews(list.models()); });
  AddShowModelCommand(group);
  AddImportModelCommand(group);
  AddExportModelCommand(group);
  AddDeleteCommand<ModelClient>(group, "Remove a model");
}

}  // namespace rankbound::cli

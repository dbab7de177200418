#include "client/cli/commands.h"
#include "client/cli/model_flags.h"
#include "client/cli/named_inputs.h"
#include "client/cli/output.h"

namespace rankbound::cli {
namespace {

struct VerifyArguments {
  std::string model;
  TablePaths file;
  std::string holdout_file;
  ExternalPaths external;
};

ExitStatus Verify(const VerifyArguments& arguments, Session& session) {
  const NamedModel model(arguments.model, session);
  const v1::TableOptions& options = model.model().certificate().data().options();
  v1::VerifyCertificateRequest request;
  request.set_name(model.model().name());
  request.set_dataset(DatasetNamed(arguments.file, options, session));
  if (!arguments.holdout_file.empty()) {
    request.set_holdout_dataset(DatasetNamed({arguments.holdout_file}, options, session));
  }
  const auto& [model_file, training] = arguments.external;
  if (!model_file.empty()) *request.mutable_external_model() = ExternalModelAt(model_file);
  if (!training.empty()) {
    request.set_training_dataset(DatasetNamed(
        {training}, model.model().certificate().caller_scores().training().options(), session));
  }
  const auto response =
      OrFail(client::ModelClient(session.connection()).VerifyCertificate(request));
  session.WarnOf(response);
  if (!session.PrintJson(response)) {
    PrintLine(response.summary());
    for (const std::string& difference : response.differences())
      PrintLine("  " + OnOneLine(difference));
  }
  return response.verified() ? ExitStatus::kDone : ExitStatus::kNotPassed;
}

}  // namespace

void AddVerifyCommand(Command program) {
  Command command =
      program.Subcommand("verify", "Check a model's certificate by recomputing it from its data.");
  auto& arguments = command.State<VerifyArguments>();
  command.Argument("MODEL", arguments.model,
                   "This is a model file or, with --server, the name of a stored model.");
  command.TableArgument(arguments.file, "datasets/NAME");
  command.Option("--holdout-file FILE", arguments.holdout_file,
                 {v1::VerifyCertificateRequest(), "holdout_dataset"});
  AddExternalModelFlags(command, v1::VerifyCertificateRequest(), arguments.external);
  command.Example("rankbound verify model.json loans.csv");
  command.Run([&](Session& session) { return Verify(arguments, session); });
}

}  // namespace rankbound::cli

#include <filesystem>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/model_flags.h"
#include "client/cli/named_inputs.h"
#include "client/cli/output.h"
#include "client/cli/table_flags.h"
#include "client/cli/training_flags.h"

namespace rankbound::cli {
namespace {

struct CertifyArguments {
  std::string model;
  TablePaths file;
  ExternalPaths external;
  std::string out;
  std::string report;
  bool shows_terms = false;
  v1::CertifyRequest request;
};

// XGBoost and others also call their files model.json.
void CheckKeepsItsInputs(const std::string& output, const CertifyArguments& arguments) {
  TablePaths inputs = arguments.file;
  inputs.insert(inputs.end(), {arguments.external.model_file, arguments.external.training});
  for (const std::string& input : inputs) {
    if (std::error_code ignored; std::filesystem::equivalent(output, input, ignored))
      FailUsage("the output would replace " + input +
                ", which is being certified; choose another name");
  }
}

ExitStatus Certify(CertifyArguments& arguments, Session& session) {
  v1::CertifyRequest& request = arguments.request;
  const bool of_class = request.stumps() || !request.scores().empty();
  // Several parts of a table have one ending, which a model beside its table has not.
  const auto ending = [](const std::string& path) {
    return std::filesystem::path(path).extension();
  };
  if (arguments.file.empty() ? !of_class
                             : of_class && ending(arguments.model) != ending(arguments.file[0])) {
    FailUsage("certify takes MODEL FILE, or FILE alone with --stumps or --score");
  }
  if (of_class) arguments.file.insert(arguments.file.begin(), arguments.model);
  for (const std::string& output : {arguments.out, arguments.report}) {
    CheckWritable(output);
    CheckKeepsItsInputs(output, arguments);
  }
  const std::string& model_file = arguments.external.model_file;
  if (!model_file.empty()) *request.mutable_external_model() = ExternalModelAt(model_file);
  std::optional<NamedModel> model;
  if (!of_class) request.set_name(model.emplace(arguments.model, session).model().name());
  const bool is_kept = request.save();
  if (is_kept && (model ? model->is_file() : !session.remote())) {
    FailUsage("--save is for a stored model; for a file, use --out");
  }
  if (!arguments.out.empty() || !arguments.report.empty()) {
    if (model && !model->is_file() && !is_kept) {
      FailUsage(
          "--out and --report show a stored model with its new certificate, so they need --save");
    }
    if (!is_kept && !request.model_id().empty()) FailUsage("--id needs --save");
    request.set_save(true);
  }
  request.set_dataset(DatasetNamed(arguments.file, request.table_options(), session));
  request.set_file_name(ShownName(arguments.file));
  if (!arguments.external.training.empty()) {
    v1::TableOptions options = request.table_options();
    options.clear_where();
    request.set_training_dataset(DatasetNamed({arguments.external.training}, options, session));
  }
  const client::ModelClient client(session.connection());
  v1::CertifyResponse response = OrFail(client.Certify(request));
  const std::string saved = response.model();
  const absl::Cleanup forget = [&] {
    if (!is_kept && !model && !saved.empty()) client.Delete(saved).IgnoreError();
  };
  if (!arguments.out.empty()) WriteFile(arguments.out, OrFail(client.Export(saved)));
  WriteModelReport(saved, is_kept ? "" : ShownName({model ? arguments.model : model_file}),
                   arguments.report, session);
  if (!is_kept) response.clear_model();
  session.WarnOf(response);
  if (arguments.out != "-" && arguments.report != "-" && !session.PrintJson(response)) {
    PrintLine(response.summary());
    Print(response.details());
    if (arguments.shows_terms) Print(response.bound_details());
    if (is_kept) PrintLine("\nThe certificate is stored with " + saved + ".");
  }
  return ExitStatusOf(response.verdict());
}

}  // namespace

void AddCertifyCommand(Command program) {
  Command command = program.Subcommand(
      "certify", "Bound the AUC of any model on new rows, or of the best of many simple scorers.");
  auto& arguments = command.State<CertifyArguments>();
  command.Argument("MODEL", arguments.model,
                   "This is a model file or, with --server, the name of a stored model. Leave it "
                   "out with --stumps or --score.");
  command.TableArgument(arguments.file, "datasets/NAME",
                        /*required=*/false);
  command.Example("rankbound certify model.json march.csv --out recertified.json");
  command.Example(
      "rankbound certify test.csv --score score --model-file model.txt --training train.csv "
      "--at-least 0.8");
  command.Example("rankbound certify loans.csv --label default --stumps");
  command.Group("The data");
  command.Field("--label COL", arguments.request, "label");
  command.Field("--positive VALUE", arguments.request, "positive");
  AddCertifiedRowFlags(command, arguments.request);
  command.Field("--ignore COL", arguments.request, "ignore");
  command.Group("A model that was made elsewhere");
  command.Field("--score COL", arguments.request, "scores");
  AddExternalModelFlags(command, arguments.request, arguments.external);
  command.Field("--lower-is-positive", arguments.request, "lower_is_positive");
  AddCertificateGateFlags(command, arguments.request);
  command.Group("The output");
  command.Option("--out MODEL", arguments.out,
                 "Write the model with its new certificate to this file. For a model from "
                 "elsewhere, it holds only the certificate.");
  command.Option("--report OUT.html", arguments.report, "Write a report to this file.");
  command.Field("--save", arguments.request, "save");
  command.Field("--id ID", arguments.request, "model_id");
  AddTermsFlag(command, arguments.shows_terms);
  command.Group("The certificate");
  command.Field("--confidence C", arguments.request, "confidence");
  command.Field("--fixed WHAT", arguments.request, "fixed");
  command.Field("--choices N", arguments.request, "choices");
  command.Field("--seed N", arguments.request, "seed");
  command.Field("--phi SPEC", arguments.request, "phi");
  command.Field("--norm-bound B", arguments.request, "bound_options.norm_bound");
  command.Field("--margin RHO", arguments.request, "bound_options.margin");
  AddTheoryFlags(command, arguments.request);
  command.Group("Without a model");
  command.Field("--stumps", arguments.request, "stumps");
  AddTableFlags(command, *arguments.request.mutable_table_options());
  command.Run([&](Session& session) { return Certify(arguments, session); });
}

}  // namespace rankbound::cli

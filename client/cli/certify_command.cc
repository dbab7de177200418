#include <filesystem>
#include <optional>

#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/named_inputs.h"
#include "client/cli/output.h"
#include "client/cli/table_flags.h"

namespace rankbound::cli {
namespace {

struct CertifyArguments {
  std::string model;
  TablePaths file;
  std::string out;
  v1::CertifyRequest request;
};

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
  CheckWritable(arguments.out);
  std::optional<NamedModel> model;
  if (!of_class) request.set_name(model.emplace(arguments.model, session).model().name());
  if (model && model->is_file() && request.save()) {
    FailUsage("--save is for a stored model; for a file, use --out");
  }
  if (!arguments.out.empty()) {
    if (model && !model->is_file() && !request.save()) {
      FailUsage("--out writes a stored model with its new certificate, so it needs --save");
    }
    request.set_save(true);
  }
  request.set_dataset(DatasetNamed(arguments.file, request.table_options(), session));
  const client::ModelClient client(session.connection());
  const v1::CertifyResponse response = OrFail(client.Certify(request));
  if (!arguments.out.empty()) WriteFile(arguments.out, OrFail(client.Export(request.name())));
  session.WarnOf(response);
  if (arguments.out == "-" || session.PrintJson(response)) return ExitStatus::kDone;
  PrintLine(response.summary());
  Print(response.details());
  return ExitStatus::kDone;
}

}  // namespace

void AddCertifyCommand(Command program) {
  Command command =
      program.Subcommand("certify", "Bound the AUC of a model, of all stumps or of some scorers");
  auto& arguments = command.State<CertifyArguments>();
  const auto add = [&](const std::string& usage, const char* field, const char* help) {
    command.Field(usage, arguments.request, field, help);
  };
  command.Argument("MODEL", arguments.model,
                   "A model file, or models/NAME; left out with --stumps or --score");
  command.TableArgument(arguments.file, "datasets/NAME",
                        /*required=*/false);
  add("--label COL", "label", "The label column; by default, the model's");
  add("--positive VALUE", "positive", "The positive class's value; by default, the model's");
  add("--subject COL", "subject", "Rows of one subject are not independent");
  add("--genuine-copies", "genuine_copies",
      "Identical rows are separate observations, so count each of them");
  add("--fixed WHAT", "fixed", "What was fixed before these rows were seen: model or kernel");
  add("--choices N", "choices", "With --fixed kernel: how many kernels were tried");
  add("--confidence C", "confidence", "0.95 by default");
  add("--seed N", "seed", "1 by default");
  add("--phi SPEC", "phi", "Bound W_phi too");
  add("--bound-loss NAME", "bound_options.loss", "Of Theorem 6: ramp or hinge");
  add("--norm-bound B", "bound_options.norm_bound", "A bound on the norm, fixed beforehand");
  add("--margin RHO", "bound_options.margin", "The margin that goes with it; 1 by default");
  add("--corollary-7 C1,C2,C3,C4", "bound_options.corollary_7",
      "Evaluate Corollary 7 with these constants; no guarantee");
  add("--stumps", "stumps", "Bound every stump on every number column at once");
  add("--ignore COL", "ignore", "With --stumps: leave this column out; may be repeated");
  add("--score COL", "scores", "Bound these score columns at once; may be repeated");
  command.Option("--out MODEL", arguments.out, "Write the model with its new certificate");
  add("--save", "save", "Make the result a stored model's certificate");
  AddTableFlags(command, *arguments.request.mutable_table_options());
  command.Run([&](Session& session) { return Certify(arguments, session); });
}

}  // namespace rankbound::cli

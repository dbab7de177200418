#include <atomic>
#include <csignal>
#include <filesystem>
#include <string>
#include <thread>

#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/model_flags.h"
#include "client/cli/named_inputs.h"
#include "client/cli/output.h"
#include "client/cli/run_output.h"
#include "client/cli/table_flags.h"
#include "client/cli/training_flags.h"
#include "client/cpp/errors.h"
#include "client/cpp/training_client.h"

namespace rankbound::cli {
namespace {

struct TrainArguments {
  TablePaths file;
  std::string holdout_file;
  std::string out;
  std::string report;
  bool detach = false;
  bool shows_terms = false;
  v1::CreateRunRequest request;
};

std::atomic<bool> train_interrupted = false;

// A run on a server would outlive this process, so the first Ctrl-C cancels it.
std::jthread CancelOnInterrupt(const client::TrainingClient& client, const std::string& run) {
  std::signal(SIGINT, [](int) {
    train_interrupted = true;
    std::signal(SIGINT, SIG_DFL);
  });
  return std::jthread([client, run](const std::stop_token& stop) {
    while (!stop.stop_requested() && !train_interrupted) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    if (train_interrupted) client.Cancel(run).IgnoreError();
  });
}

// Such as model.refit.json beside model.json. Empty if no such file is to be written.
std::string RefitPath(const TrainArguments& arguments) {
  if (!arguments.request.refit() || arguments.out.empty()) return "";
  if (arguments.out == "-")
    FailUsage("--refit writes two models, so --out needs the name of a file");
  std::filesystem::path path(arguments.out);
  return path.replace_extension(".refit" + path.extension().string()).string();
}

ExitStatus Train(TrainArguments& arguments, Session& session) {
  if (arguments.detach && !(arguments.out.empty() && arguments.report.empty())) {
    FailUsage("--detach does not wait for the result, so it cannot write --out or --report");
  }
  if (arguments.detach &&
      (arguments.request.has_at_least() || !arguments.request.require().empty()))
    Warn(
        "With --detach, the exit status says nothing about the gates. That of `rankbound run "
        "watch` does.");
  CheckWritable(arguments.out);
  const std::string refit_path = RefitPath(arguments);
  CheckWritable(refit_path);
  if (arguments.request.refit() && refit_path.empty() && !session.remote()) {
    FailUsage("--refit makes a second model, which would be lost; add --out MODEL or --server");
  }
  CheckWritable(arguments.report);
  const client::TrainingClient client(arguments.detach ? session.remote_connection()
                                                       : session.connection());
  v1::CreateRunRequest& request = arguments.request;
  request.set_dataset(DatasetNamed(arguments.file, request.table_options(), session));
  request.set_file_name(ShownName(arguments.file));
  if (!arguments.holdout_file.empty()) {
    request.set_holdout_file_name(ShownName({arguments.holdout_file}));
    request.set_holdout_dataset(
        DatasetNamed({arguments.holdout_file}, request.table_options(), session));
  }
  v1::Run run = OrFail(client.Create(request));
  if (!arguments.detach) {
    const std::jthread canceller =
        session.remote() ? CancelOnInterrupt(client, run.name()) : std::jthread();
    run = FollowRun(run.name(), session);
    OrFail(client::StatusOf(run));
  }
  if (!arguments.out.empty()) {
    WriteFile(arguments.out, OrFail(client::ModelClient(session.connection()).Export(run.model())));
  }
  if (!refit_path.empty()) {
    WriteFile(refit_path,
              OrFail(client::ModelClient(session.connection()).Export(run.refit_model())));
  }
  // Without a server, the model lasts only as its file.
  const std::string shown_name = session.remote()        ? ""
                                 : arguments.out.empty() ? "A model that was not saved"
                                                         : ShownName({arguments.out});
  WriteModelReport(run.model(), shown_name, arguments.report, session);
  if (arguments.out == "-" || arguments.report == "-") {
    session.WarnOf(run);
  } else {
    PrintRun(run, session, arguments.shows_terms);
    if (!refit_path.empty() && !session.json())
      PrintLine("The refitted model is in " + refit_path + ".");
  }
  return ExitStatusOf(run.verdict());
}

void AddSettingFlags(Command& command, v1::Settings& settings) {
  command.Group("The learner (whatever you leave out is tuned)");
  command.Field("--learner NAME", settings, "learner");
  command.Field("--kernel NAME", settings, "kernel");
  command.Field("--scaling NAME", settings, "scaling");
  command.Field("--gamma X", settings, "gamma");
  command.Field("--degree N", settings, "degree");
  command.Field("--landmarks N", settings, "landmarks");
  command.Group("The SVM");
  command.Field("--regularization X", settings, "regularization");
  command.Field("--loss NAME", settings, "loss");
  command.Field("--max-iterations N", settings, "max_iterations");
  command.Field("--minimize-bound BOOL", settings, "minimize_bound");
  command.Group("RankBoost");
  command.Field("--rounds N", settings, "rounds");
  command.Field("--depth N", settings, "depth");
  command.Field("--learning-rate X", settings, "learning_rate");
  command.Field("--feature-share X", settings, "feature_share");
  command.Field("--max-features N", settings, "max_features");
  command.Group("Rank-ascent");
  command.Field("--phi SPEC", settings, "phi");
  command.Field("--steps N", settings, "steps");
  command.Field("--step-size X", settings, "step_size");
  command.Field("--smoothing NAME", settings, "smoothing");
  command.Field("--bandwidth H", settings, "bandwidth");
  command.Field("--preset NAME", settings, "preset");
}

void AddCertificateFlags(Command& command, TrainArguments& arguments) {
  v1::CreateRunRequest& request = arguments.request;
  command.Group("The certificate");
  command.Field("--holdout SHARE", request, "holdout");
  command.Field("--holdout-by-time COL", request, "holdout_by_time");
  command.Option("--holdout-file FILE", arguments.holdout_file, {request, "holdout_dataset"});
  command.Field("--confidence C", request, "confidence");
  command.Field("--seed N", request, "seed");
  command.Field("--pilot SHARE", request, "pilot");
}

}  // namespace

void AddTrainCommand(Command program) {
  Command command =
      program.Subcommand("train", "Train a ranker, and certify its AUC on rows that it never saw.");
  auto& arguments = command.State<TrainArguments>();
  v1::CreateRunRequest& request = arguments.request;
  command.Example("rankbound train loans.csv --label default --ignore id --out model.json");
  command.Example(
      "rankbound train loans.csv --label default --holdout-by-time opened --monotone income=down");
  command.TableArgument(arguments.file, "datasets/NAME");
  command.Group("The data");
  command.Field("--label COL", request, "label");
  command.Field("--positive VALUE", request, "positive");
  command.Field("--ignore COL", request, "ignore");
  command.Field("--monotone COL=up|down", request, "monotone");
  AddCertifiedRowFlags(command, request);
  command.Group("The output");
  command.Option("--out MODEL", arguments.out, "Write the model and its certificate to this file.");
  command.Option("--report OUT.html", arguments.report, "Write a report to this file.");
  command.Field("--refit", request, "refit");
  AddTermsFlag(command, arguments.shows_terms);
  command.Field("--id ID", request, "model_id");
  command.Flag("--detach", arguments.detach,
               "With --server, start the run and do not wait for it.");
  AddCertificateGateFlags(command, request);
  AddCertificateFlags(command, arguments);
  AddSettingFlags(command, *request.mutable_settings());
  command.Group("The bounds from the training rows alone");
  AddTheoryFlags(command, request);
  AddTableFlags(command, *request.mutable_table_options());
  command.Run([&](Session& session) { return Train(arguments, session); });
}

}  // namespace rankbound::cli

#include <atomic>
#include <csignal>
#include <filesystem>
#include <string>
#include <thread>

#include "client/cli/commands.h"
#include "client/cli/files.h"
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
  request.set_report(!arguments.report.empty());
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
  if (request.report()) WriteFile(arguments.report, run.report_html());
  run.clear_report_html();
  if (arguments.out == "-" || arguments.report == "-") {
    session.WarnOf(run);
  } else {
    PrintRun(run, session, arguments.shows_terms);
    if (!refit_path.empty() && !session.json())
      PrintLine("The refitted model is in " + refit_path + ".");
  }
  return ExitStatus::kDone;
}

void AddSettingFlags(Command& command, v1::Settings& settings) {
  const auto add = [&](const std::string& usage, const char* field, const char* help) {
    command.Field(usage, settings, field, help);
  };
  command.Group("The learner (whatever you leave out is tuned)");
  add("--learner NAME", "learner",
      "Use svm, rank-ascent or rankboost. The default, auto, picks the best of svm and rankboost.");
  add("--kernel NAME", "kernel",
      "Use the linear, polynomial or rbf kernel, for svm or rank-ascent.");
  add("--scaling NAME", "scaling", "Scale the number columns in this way: standard, log or none.");
  add("--gamma X", "gamma",
      "Set the gamma of the rbf or polynomial kernel. Higher is more flexible.");
  add("--degree N", "degree", "Set the degree of the polynomial kernel, from 1 to 5.");
  add("--landmarks N", "landmarks", "Build an rbf or polynomial model on this many training rows.");
  command.Group("The SVM");
  add("--regularization X", "regularization",
      "Penalise large weights by this much. This turns tuning off.");
  add("--loss NAME", "loss", "Minimise this loss: squared-hinge (the default) or hinge.");
  add("--max-iterations N", "max_iterations",
      "Stop the solver after this many iterations. The default is 1,000.");
  add("--minimize-bound BOOL", "minimize_bound",
      "With --holdout 0, true (the default) trains for the best certificate, and false for the "
      "best model.");
  command.Group("RankBoost");
  add("--rounds N", "rounds", "Grow this many trees. This turns tuning off.");
  add("--depth N", "depth", "Grow each tree to this depth. The default is 1.");
  add("--learning-rate X", "learning_rate", "Let each tree take this share of its full step.");
  add("--feature-share X", "feature_share", "Offer each tree this share of the features.");
  add("--max-features N", "max_features",
      "Use only this many features: those that separate the classes best on their own.");
  command.Group("Rank-ascent");
  add("--phi SPEC", "phi",
      "Climb and bound a criterion that can favour the top of the list: mww, polynomial:Q, best:U0 "
      "or table:V,V,...");
  add("--steps N", "steps", "Take at most this many steps. This turns tuning off.");
  add("--step-size X", "step_size", "Take steps of this size. By default the size adapts.");
  add("--smoothing NAME", "smoothing",
      "Smooth the ranks with this function: gaussian (the default) or logistic.");
  add("--bandwidth H", "bandwidth",
      "Smooth them over this many standard deviations of the scores.");
  add("--preset NAME", "preset",
      "The only preset is sigmoid, which climbs a smooth version of the AUC.");
}

void AddCertificateFlags(Command& command, TrainArguments& arguments) {
  v1::CreateRunRequest& request = arguments.request;
  command.Group("The certificate");
  command.Field("--holdout SHARE", request, "holdout",
                "Hold out this share of the rows to certify on. The default is 0.5 for a small "
                "table and 0.3 for a large one. With 0, every row trains the model.");
  command.Field("--holdout-by-time COL", request, "holdout_by_time",
                "Hold out the latest rows by this column, and not a random share.");
  command.Option("--holdout-file FILE", arguments.holdout_file,
                 "Train on the whole table, and certify on the rows of this file.");
  command.NameField("holdout_dataset", "--holdout-file FILE");
  command.Field("--confidence C", request, "confidence",
                "The certificate holds with this confidence. The default is 0.95.");
  command.Field("--seed N", request, "seed",
                "The same seed gives the same split and the same model. By default it is drawn at "
                "random, and recorded.");
  command.Field("--pilot SHARE", request, "pilot",
                "Work out a kernel model's scaling and categories from this share of the training "
                "rows. The default is 0.2.");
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
  command.Field("--label COL", request, "label", "This column holds each row's class.");
  command.Field("--positive VALUE", request, "positive",
                "Rows with this label are the positive class, which should score high.");
  command.Field("--ignore COL", request, "ignore",
                "Do not use this column as a feature. You may repeat this flag.");
  command.Field(
      "--monotone COL=up|down", request, "monotone",
      "As this column rises, the score may only go up, or only go down. You may repeat this flag.");
  AddCertifiedRowFlags(command, request);
  command.Group("The output");
  command.Option("--out MODEL", arguments.out, "Write the model and its certificate to this file.");
  command.Option("--report OUT.html", arguments.report, "Write a report to this file.");
  command.Field("--refit", request, "refit",
                "Also fit a second model to all rows, which is not certified. With --out "
                "model.json it goes to model.refit.json.");
  AddTermsFlag(command, arguments.shows_terms);
  command.Field("--id ID", request, "model_id", "With --server, store the model under this name.");
  command.Flag("--detach", arguments.detach,
               "With --server, start the run and do not wait for it.");
  AddCertificateFlags(command, arguments);
  AddSettingFlags(command, *request.mutable_settings());
  command.Group("The bounds from the training rows alone");
  AddTheoryFlags(command, request);
  AddTableFlags(command, *request.mutable_table_options());
  command.Run([&](Session& session) { return Train(arguments, session); });
}

}  // namespace rankbound::cli

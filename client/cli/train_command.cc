#include <atomic>
#include <csignal>
#include <thread>

#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/named_inputs.h"
#include "client/cli/output.h"
#include "client/cli/run_output.h"
#include "client/cli/table_flags.h"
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

ExitStatus Train(TrainArguments& arguments, Session& session) {
  if (arguments.detach && !(arguments.out.empty() && arguments.report.empty())) {
    FailUsage("--detach does not wait for the result, so it cannot write --out or --report");
  }
  CheckWritable(arguments.out);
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
  if (request.report()) WriteFile(arguments.report, run.report_html());
  run.clear_report_html();
  if (arguments.out == "-" || arguments.report == "-") {
    session.WarnOf(run);
  } else {
    PrintRun(run, session);
  }
  return ExitStatus::kDone;
}

void AddSettingFlags(Command& command, v1::Settings& settings) {
  const auto add = [&](const std::string& usage, const char* field, const char* help) {
    command.Field(usage, settings, field, help);
  };
  add("--learner NAME", "learner", "auto (the default), svm, rank-ascent or rankboost");
  add("--kernel NAME", "kernel", "linear, polynomial or rbf; tuned by default");
  add("--scaling NAME", "scaling", "standard, log or none; tuned by default");
  add("--gamma X", "gamma", "Of the rbf or polynomial kernel");
  add("--degree N", "degree", "Of the polynomial kernel");
  add("--landmarks N", "landmarks", "How many training rows span a kernel model");
  add("--loss NAME", "loss", "svm: squared-hinge (the default) or hinge");
  add("--regularization X", "regularization", "svm: the norm's weight; turns tuning off");
  add("--max-iterations N", "max_iterations", "svm: when the solver gives up");
  add("--minimize-bound BOOL", "minimize_bound",
      "svm with --holdout 0: true (the default) or false");
  add("--phi SPEC", "phi", "mww, polynomial:Q, best:U0 or table:V,V,...; W_phi is bounded too");
  add("--preset NAME", "preset", "rank-ascent: sigmoid descends a sigmoid of the pair differences");
  add("--smoothing NAME", "smoothing", "rank-ascent: gaussian (the default) or logistic");
  add("--bandwidth H", "bandwidth", "rank-ascent: in standard deviations of the scores");
  add("--steps N", "steps", "rank-ascent: the most steps; turns tuning off");
  add("--step-size X", "step_size", "rank-ascent: adapts by default");
  add("--depth N", "depth", "rankboost: of each tree; 1 (stumps) by default");
  add("--rounds N", "rounds", "rankboost: the number of trees; turns tuning off");
  add("--learning-rate X", "learning_rate", "rankboost: the share of the full step");
  add("--feature-share X", "feature_share", "rankboost: the share of the features for each tree");
}

}  // namespace

void AddTrainCommand(Command program) {
  Command command = program.Subcommand("train", "Train a ranker and certify its AUC");
  auto& arguments = command.State<TrainArguments>();
  v1::CreateRunRequest& request = arguments.request;
  command.TableArgument(arguments.file, "datasets/NAME");
  command.Field("--label COL", request, "label", "The label column");
  command.Field("--positive VALUE", request, "positive", "The positive class's value");
  command.Field("--ignore COL", request, "ignore", "Not a feature; may be repeated");
  command.Field("--subject COL", request, "subject", "Keep each subject's rows together");
  command.Field("--genuine-copies", request, "genuine_copies",
                "Identical rows are separate observations, so count each of them");
  command.Field("--holdout SHARE", request, "holdout", "0.3 by default; 0 trains on every row");
  command.Option("--holdout-file FILE", arguments.holdout_file, "Certify on these rows instead");
  command.NameField("holdout_dataset", "--holdout-file FILE");
  command.Field("--pilot SHARE", request, "pilot", "Of the training rows, to shape the kernel");
  command.Field("--confidence C", request, "confidence", "0.95 by default");
  command.Field("--seed N", request, "seed", "1 by default");
  command.Option("--out MODEL", arguments.out, "Write the model and its certificate");
  command.Option("--report OUT.html", arguments.report, "Write a report");
  AddSettingFlags(command, *request.mutable_settings());
  command.Field("--bound-loss NAME", request, "bound_options.loss", "Of Theorem 6: ramp or hinge");
  command.Field("--corollary-7 C1,C2,C3,C4", request, "bound_options.corollary_7",
                "Evaluate Corollary 7 with these constants; no guarantee");
  command.Field("--id ID", request, "model_id", "With --server: what to call the model");
  command.Flag("--detach", arguments.detach, "With --server: start the run and do not wait");
  AddTableFlags(command, *request.mutable_table_options());
  command.Run([&](Session& session) { return Train(arguments, session); });
}

}  // namespace rankbound::cli

#include <fmt/core.h>

#include <cstdlib>
#include <string>

#include "client/cli/commands.h"
#include "core/train/blas_threads.h"
#include "proto/text/view_text.h"

namespace rankbound::cli {
namespace {

void DeclareCommands(Command program) {
  for (const auto add :
       {AddEvaluateCommand, AddCompareCommand, AddDriftCommand, AddValidateCommand, AddPlanCommand,
        AddTrainCommand, AddPredictCommand, AddCertifyCommand, AddVerifyCommand, AddMonitorCommands,
        AddDatasetCommands, AddRunCommands, AddModelCommands}) {
    add(program);
  }
}

ExitStatus Report(const absl::Status& failure) {
  const std::string message = Printable(std::string(failure.message()));
  if (absl::IsUnavailable(failure)) {
    fmt::print(stderr,
               "rankbound: the server is unavailable; check that it runs, its address and the TLS "
               "flags ({})\n",
               message);
    if (std::getenv("RANKBOUND_SERVER") != nullptr) {
      fmt::print(stderr, "RANKBOUND_SERVER is set. To work without a server, unset it.\n");
    }
  } else {
    fmt::print(stderr, "rankbound: {}\n", message);
  }
  switch (failure.code()) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kOutOfRange:
    case absl::StatusCode::kUnauthenticated:
    case absl::StatusCode::kPermissionDenied:
      return ExitStatus::kBadInput;
    default:
      return ExitStatus::kServiceFailed;
  }
}

ExitStatus RunProgram(int argc, char** argv) {
  try {
    return Command::Main(argc, argv, DeclareCommands);
  } catch (const Failure& failure) {
    return Report(failure.status);
  } catch (const std::exception& exception) {
    return Report(absl::InternalError(exception.what()));
  }
}

}  // namespace
}  // namespace rankbound::cli

int main(int argc, char** argv) {
  rankbound::StopBlasThreads();
  setenv("GRPC_VERBOSITY", "NONE", /*overwrite=*/0);
  const auto status = rankbound::cli::RunProgram(argc, argv);
  std::fflush(nullptr);
  // The embedded server's threads still run, and it holds nothing that needs closing.
  std::_Exit(static_cast<int>(status));
}

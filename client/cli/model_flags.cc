#include "client/cli/model_flags.h"

#include <filesystem>
#include <memory>

#include "client/cli/files.h"
#include "client/cpp/model_client.h"
#include "core/base/digest.h"

namespace rankbound::cli {

void AddCertificateGateFlags(Command& command, google::protobuf::Message& request) {
  command.Group("Gates, which set the exit status");
  command.Field("--at-least AUC", request, "at_least");
  command.Field("--require FIGURE=VALUE", request, "require");
  command.Field("--threshold T", request, "threshold");
}

ExitStatus ExitStatusOf(v1::Verdict verdict) {
  return verdict == v1::VERDICT_UNSPECIFIED || verdict == v1::VERDICT_PASS ? ExitStatus::kDone
                                                                           : ExitStatus::kNotPassed;
}

void AddExternalModelFlags(Command& command, const google::protobuf::Message& request,
                           ExternalPaths& paths) {
  command.Option("--model-file PATH", paths.model_file, {request, "external_model"});
  command.Option("--training FILE", paths.training, {request, "training_dataset"});
}

v1::ExternalModel ExternalModelAt(const std::string& path) {
  constexpr size_t kPieceBytes = 1 << 20;
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
    FailUsage("--model-file takes one file; pack the directory " + path + " into an archive");
  const std::unique_ptr<client::ByteSource> file = OpenInput(path);
  Digest digest;
  bool is_empty = true;
  for (std::string piece; OrFail(file->Read(kPieceBytes, piece)), !piece.empty();) {
    digest.Add(piece);
    is_empty = false;
  }
  if (is_empty) FailUsage("the model file " + path + " is empty");
  v1::ExternalModel model;
  model.set_digest(digest.Finish());
  model.set_file_name(ShownName({path}));
  return model;
}

void WriteModelReport(const std::string& model, const std::string& shown_name,
                      const std::string& path, Session& session) {
  if (path.empty()) return;
  v1::GetModelRequest request;
  request.set_name(model);
  request.set_report(true);
  request.set_shown_name(shown_name);
  WriteFile(path, OrFail(client::ModelClient(session.connection()).Get(request)).report_html());
}

}  // namespace rankbound::cli

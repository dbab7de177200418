#ifndef RANKBOUND_CLIENT_CLI_MODEL_FLAGS_H_
#define RANKBOUND_CLIENT_CLI_MODEL_FLAGS_H_

#include <string>

#include "client/cli/command.h"
#include "client/cli/session.h"
#include "rankbound/v1/model.pb.h"

// What the commands about models share. These throw Failure.
namespace rankbound::cli {

// --at-least, --require and --threshold.
void AddCertificateGateFlags(Command& command, google::protobuf::Message& request);
ExitStatus ExitStatusOf(v1::Verdict verdict);

// A model that was made elsewhere, and the table that it was trained on.
struct ExternalPaths {
  std::string model_file;
  std::string training;
};
void AddExternalModelFlags(Command& command, const google::protobuf::Message& request,
                           ExternalPaths& paths);
// Reads the file, and sends nothing of it.
v1::ExternalModel ExternalModelAt(const std::string& path);

// `shown_name` is what the report calls a model that is not kept under its own name.
void WriteModelReport(const std::string& model, const std::string& shown_name,
                      const std::string& path, Session& session);

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_MODEL_FLAGS_H_

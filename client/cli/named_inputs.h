#ifndef RANKBOUND_CLIENT_CLI_NAMED_INPUTS_H_
#define RANKBOUND_CLIENT_CLI_NAMED_INPUTS_H_

#include <string>

#include "client/cli/files.h"
#include "client/cli/session.h"
#include "client/cpp/model_client.h"
#include "rankbound/v1/table.pb.h"

namespace rankbound::cli {

// A FILE or MODEL argument is a path or, with --server, the name of something stored there, such
// as datasets/spam or models/spam. A file of that name comes first. These throw Failure.

bool NamesStoredDataset(const TablePaths& argument, const Session& session);

// The data set's name, after uploading it if it is a file.
std::string DatasetNamed(const TablePaths& argument, const v1::TableOptions& options,
                         Session& session);

// A stored model, or a model file that the service holds for as long as this lives.
class NamedModel {
 public:
  NamedModel(const std::string& argument, Session& session);
  NamedModel(const NamedModel&) = delete;
  NamedModel& operator=(const NamedModel&) = delete;
  ~NamedModel();

  const v1::Model& model() const { return model_; }
  bool is_file() const { return is_file_; }

 private:
  const client::ModelClient client_;
  const bool is_file_;
  v1::Model model_;
};

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_NAMED_INPUTS_H_

#include "client/cli/named_inputs.h"

#include <unistd.h>

#include "client/cli/failure.h"
#include "client/cli/files.h"
#include "client/cpp/dataset_client.h"

namespace rankbound::cli {
namespace {

bool NamesStored(const std::string& argument, const char* prefix, const Session& session) {
  return session.remote() && argument.starts_with(prefix) && access(argument.c_str(), F_OK) != 0;
}

// The other commands on stored models take the id alone, too.
bool NamesStoredModel(const std::string& argument, const Session& session) {
  const bool is_id = argument != "-" && argument.find_first_of("./") == std::string::npos;
  return NamesStored(argument, is_id ? "" : "models/", session);
}

}  // namespace

bool NamesStoredDataset(const TablePaths& argument, const Session& session) {
  return argument.size() == 1 && NamesStored(argument[0], "datasets/", session);
}

std::string DatasetNamed(const TablePaths& argument, const v1::TableOptions& options,
                         Session& session) {
  if (NamesStoredDataset(argument, session)) return argument[0];
  v1::UploadDatasetRequest request;
  *request.mutable_table()->mutable_options() = options;
  const auto file = OpenTable(argument);
  return OrFail(client::DatasetClient(session.connection()).Upload(request, *file)).name();
}

NamedModel::NamedModel(const std::string& argument, Session& session)
    : client_(session.connection()),
      is_file_(!NamesStoredModel(argument, session)),
      model_(OrFail(is_file_ ? client_.Import({}, *OpenInput(argument)) : client_.Get(argument))) {}

NamedModel::~NamedModel() {
  if (is_file_) client_.Delete(model_.name()).IgnoreError();
}

}  // namespace rankbound::cli

#include "client/cli/training_flags.h"

#include <string>

#include "client/cli/table_flags.h"

namespace rankbound::cli {

void AddTermsFlag(Command& command, bool& shows_terms) {
  command.Flag(
      "--terms", shows_terms,
      "Also show how the certificate and each bound from the training rows were worked out.");
}

void AddCertifiedRowFlags(Command& command, google::protobuf::Message& request) {
  command.Field("--subject COL", request, "subject");
  AddDesignFlags(command, request);
  command.Field("--feature COL", request, "feature");
  command.Field("--new-subjects", request, "new_subjects");
  command.Field("--genuine-copies", request, "genuine_copies");
}

void AddTheoryFlags(Command& command, google::protobuf::Message& request) {
  command.Field("--bound-loss NAME", request, "bound_options.loss");
  command.Field("--corollary-7 C1,C2,C3,C4", request, "bound_options.corollary_7");
}

}  // namespace rankbound::cli

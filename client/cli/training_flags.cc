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
  const auto add = [&](const std::string& usage, const char* field, const char* help) {
    command.Field(usage, request, field, help);
  };
  add("--subject COL", "subject",
      "Rows with the same value in this column belong to one subject, such as a patient. They are "
      "kept together, and the bound allows for them.");
  AddDesignFlags(command, request);
  add("--feature COL", "feature",
      "Use this column as an ordinary feature, even if it looks like an id, a weight or the label. "
      "You may repeat this flag.");
  add("--new-subjects", "new_subjects",
      "The subjects to certify on are new, even if they are numbered like the training subjects.");
  add("--genuine-copies", "genuine_copies",
      "Identical rows are separate observations, so the bound need not allow for copies.");
}

void AddTheoryFlags(Command& command, google::protobuf::Message& request) {
  command.Field(
      "--bound-loss NAME", request, "bound_options.loss",
      "The two margin bounds that --terms shows use this loss: ramp (the default) or hinge.");
  command.Field("--corollary-7 C1,C2,C3,C4", request, "bound_options.corollary_7",
                "Evaluate the excess bound for --phi with constants of your own. The result is no "
                "guarantee.");
}

}  // namespace rankbound::cli

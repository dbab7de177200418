#ifndef RANKBOUND_SERVER_APP_MODEL_EARLIER_FAULTS_H_
#define RANKBOUND_SERVER_APP_MODEL_EARLIER_FAULTS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/certify/plan.h"
#include "server/app/model/labelled_data.h"
#include "server/app/model/model_file.h"

namespace rankbound::server {

// Reasons to doubt a certificate of an earlier release whose figures agree, as sentences.
struct Doubts {
  std::vector<std::string> faults;    // This release would not guarantee the bound.
  std::optional<std::string> remark;  // A step of its proof that is no longer needed.
};

// `counted` is the table whose rows the certificate counts: the hold-out file, or else `data`
// again.
absl::StatusOr<Doubts> DoubtsAbout(const LoadedModel& loaded, const CertificatePlan& plan,
                                   const LabelledData& data, const LabelledData& counted,
                                   Work& work);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_EARLIER_FAULTS_H_

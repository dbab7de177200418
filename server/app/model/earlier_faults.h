#ifndef RANKBOUND_SERVER_APP_MODEL_EARLIER_FAULTS_H_
#define RANKBOUND_SERVER_APP_MODEL_EARLIER_FAULTS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/certify/plan.h"
#include "server/app/model/labelled_data.h"
#include "server/app/model/model_file.h"

namespace rankbound::server {

// A sentence for each known fault of version 1 that could have touched this certificate. `data` is
// the table that it names, read with the model's columns and with its copies.
absl::StatusOr<std::vector<std::string>> FaultsOfVersion1(const LoadedModel& loaded,
                                                          const CertificatePlan& plan,
                                                          const LabelledData& data, Work& work);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_EARLIER_FAULTS_H_

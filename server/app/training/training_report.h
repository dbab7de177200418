#ifndef RANKBOUND_SERVER_APP_TRAINING_TRAINING_REPORT_H_
#define RANKBOUND_SERVER_APP_TRAINING_TRAINING_REPORT_H_

#include <string>

#include "rankbound/v1/training.pb.h"
#include "server/app/model/certificate_message.h"

namespace rankbound::server {

// One self-contained HTML page about a run whose result fields are filled in.
std::string TrainingReport(const v1::Run& run, const Certified& certified);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_TRAINING_TRAINING_REPORT_H_

#ifndef RANKBOUND_SERVER_APP_TRAINING_SETTINGS_MESSAGE_H_
#define RANKBOUND_SERVER_APP_TRAINING_SETTINGS_MESSAGE_H_

#include "absl/status/statusor.h"
#include "core/certify/plan.h"
#include "core/train/settings.h"
#include "rankbound/v1/training.pb.h"

namespace rankbound::server {

// What a request asks of the learners and the certificate.
struct TrainingOrder {
  Settings settings;
  CertificatePlan plan;
};

// Refuses all that can be refused without the data.
absl::StatusOr<TrainingOrder> OrderOf(const v1::CreateRunRequest& request);

v1::Settings SettingsMessage(const Settings& settings);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_TRAINING_SETTINGS_MESSAGE_H_

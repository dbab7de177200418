#ifndef RANKBOUND_SERVER_APP_MODEL_MODEL_DESCRIPTION_H_
#define RANKBOUND_SERVER_APP_MODEL_MODEL_DESCRIPTION_H_

#include "absl/status/statusor.h"
#include "rankbound/v1/model.pb.h"
#include "server/app/common/backend.h"

// A stored model as it is sent. The words are written each time, so that they follow this release's
// wording and the model's present certificate.
namespace rankbound::server {

absl::StatusOr<v1::Model> DescribeModel(const v1::GetModelRequest& request, const Backend& backend);

// Turns a record into what GetModel gives, or into an entry of a list.
void DescribeWhole(v1::Model& record, const Backend& backend);
void DescribeBriefly(v1::Model& record, const Backend& backend);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_MODEL_DESCRIPTION_H_

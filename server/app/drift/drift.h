#ifndef RANKBOUND_SERVER_APP_DRIFT_DRIFT_H_
#define RANKBOUND_SERVER_APP_DRIFT_DRIFT_H_

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "rankbound/v1/drift.pb.h"
#include "server/app/common/backend.h"
#include "server/app/common/stream.h"

namespace rankbound::server {

// The use case of DriftService.Drift.
absl::StatusOr<v1::DriftResponse> Drift(RequestStream<v1::DriftRequest>& requests,
                                        const Backend& backend, Work& work);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_DRIFT_DRIFT_H_

#include "client/cpp/drift_client.h"

#include "client/cpp/calls.h"
#include "rankbound/v1/drift.grpc.pb.h"

namespace rankbound::client {

absl::StatusOr<v1::DriftResponse> DriftClient::Drift(const v1::DriftRequest& options,
                                                     ByteSource* table,
                                                     ByteSource* baseline) const {
  const auto produce = [&](internal::Send<v1::DriftRequest> send) {
    send(options);
    absl::Status status;
    if (table != nullptr) status = internal::SendBytes(v1::DriftRequest(), *table, send);
    if (!status.ok() || baseline == nullptr) return status;
    return internal::SendBytes(v1::DriftRequest(), *baseline, send, [](v1::DriftRequest& to) {
      return to.mutable_baseline()->mutable_data();
    });
  };
  return internal::ClientStreaming(connection_, &v1::DriftService::Stub::DriftStream, produce, [&] {
    return (table == nullptr || table->Rewind()) && (baseline == nullptr || baseline->Rewind());
  });
}

}  // namespace rankbound::client

#ifndef RANKBOUND_CLIENT_CPP_EVALUATION_CLIENT_H_
#define RANKBOUND_CLIENT_CPP_EVALUATION_CLIENT_H_

#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "client/cpp/byte_source.h"
#include "client/cpp/connection.h"
#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::client {

// Bounds the AUC of scores. Input may have any size. Thread-safe.
class EvaluationClient {
 public:
  explicit EvaluationClient(Connection connection) : connection_(std::move(connection)) {}

  absl::StatusOr<v1::EvaluateResponse> Evaluate(const v1::EvaluateRequest& request) const;
  absl::StatusOr<v1::EvaluateResponse> Evaluate(const v1::EvaluateRequest& options,
                                                ByteSource& table) const;
  absl::StatusOr<v1::CompareResponse> Compare(const v1::CompareRequest& request) const;
  absl::StatusOr<v1::CompareResponse> Compare(const v1::CompareRequest& options,
                                              ByteSource& table) const;
  // Of two samples. A null table is one that `options` names as a data set.
  absl::StatusOr<v1::CompareResponse> Compare(const v1::CompareRequest& options, ByteSource* table,
                                              ByteSource& baseline) const;
  // With the labels in a second table. `table` may be null as above, and so may `baseline`.
  absl::StatusOr<v1::EvaluateResponse> Evaluate(const v1::EvaluateRequest& options,
                                                ByteSource* table, ByteSource& labels) const;
  absl::StatusOr<v1::CompareResponse> Compare(const v1::CompareRequest& options, ByteSource* table,
                                              ByteSource* baseline, ByteSource& labels) const;
  absl::StatusOr<v1::PlanSampleSizeResponse> PlanSampleSize(
      const v1::PlanSampleSizeRequest& request) const;

 private:
  Connection connection_;
};

}  // namespace rankbound::client

#endif  // RANKBOUND_CLIENT_CPP_EVALUATION_CLIENT_H_

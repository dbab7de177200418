#ifndef RANKBOUND_SERVER_APP_DRIFT_STACKED_TABLES_H_
#define RANKBOUND_SERVER_APP_DRIFT_STACKED_TABLES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/model/examples.h"
#include "core/sample/obstacle.h"
#include "rankbound/v1/drift.pb.h"
#include "server/app/common/backend.h"
#include "server/app/common/stream.h"

namespace rankbound::server {

// The two tables of a call as one, with the design that was named or found.
struct StackedTables {
  Examples examples;  // As core/drift/stacked_rows.h describes.
  std::optional<Obstacle> obstacle;
  v1::InputSummary input;
  v1::InputSummary baseline_input;
  std::vector<v1::LeftOutColumn> left_out;
  // As the first table spells them. Empty if there is none.
  std::string score;
  std::string grade;
  // The columns that are compared whatever they look like.
  std::vector<std::string> accepted;
  std::vector<std::string> warnings;
};

absl::StatusOr<StackedTables> ReadStackedTables(RequestStream<v1::DriftRequest>& requests,
                                                const Backend& backend, Work& work);

v1::LeftOutColumn LeftOut(const std::string& name, v1::LeftOutReason reason);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_DRIFT_STACKED_TABLES_H_

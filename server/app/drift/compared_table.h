#ifndef RANKBOUND_SERVER_APP_DRIFT_COMPARED_TABLE_H_
#define RANKBOUND_SERVER_APP_DRIFT_COMPARED_TABLE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/digest.h"
#include "rankbound/v1/drift.pb.h"
#include "server/app/table/design_watch.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {

// One of the two tables of a DriftRequest.
struct ComparedTable {
  RoleTable table;
  std::optional<Slot> subject;
  std::optional<Slot> weight;
  std::vector<Slot> features;
  std::vector<Slot> watched;  // Those that `watch` reads.
  DesignWatch watch;
  Header header;
  v1::InputSummary input;
};

// Reads it from the messages of a call. The request, the backend and the work must outlive it.
class ComparedTableReader {
 public:
  ComparedTableReader(const v1::DriftRequest& request, bool is_baseline, const Backend& backend,
                      Work& work)
      : request_(request), is_baseline_(is_baseline), backend_(backend), work_(work) {}

  absl::Status Add(const v1::DriftRequest& message);
  // Call it once.
  absl::StatusOr<ComparedTable> Finish();

 private:
  const v1::TableInput& InputOf(const v1::DriftRequest& message) const {
    return is_baseline_ ? message.baseline() : message.table();
  }
  absl::Status Start();
  absl::Status Bind(ColumnBinder& binder);
  absl::Status Placed(const absl::Status& status) const;

  const v1::DriftRequest& request_;
  const bool is_baseline_;
  const Backend& backend_;
  Work& work_;
  std::optional<RoleReader> reader_;
  std::optional<Digest> digest_;
  ComparedTable read_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_DRIFT_COMPARED_TABLE_H_

#ifndef RANKBOUND_SERVER_APP_TABLE_JOINED_READER_H_
#define RANKBOUND_SERVER_APP_TABLE_JOINED_READER_H_

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "server/app/table/label_join.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {

// Reads a table of scores and a table of labels as one, whose header has the columns of both. Their
// bytes may come in any order, and are kept only until both headers are known.
class JoinedReader {
 public:
  enum Side { kScores, kLabels };
  struct Source {
    TableOptions options;
    std::string file_name;  // It may be empty.
  };
  // The columns as the caller names them. An empty name is not given.
  struct Names {
    std::string id;  // "COL", or "COL=COL" if the labels' table has another name for it.
    std::string label;
    std::vector<std::string> scores;
    // If the scores' table has a label of its own, the other table is not used.
    bool prefers_own_label = false;
  };
  // What the joined header calls the label, and where it has the id.
  struct Joint {
    std::string label;
    std::optional<size_t> id;  // Empty if the other table is not used.
  };
  using Bind = std::function<absl::Status(ColumnBinder&, const Joint&)>;

  JoinedReader(Source scores, Source labels, Names names, Bind bind, const Backend& backend,
               Work& work);
  JoinedReader(const JoinedReader&) = delete;
  JoinedReader& operator=(const JoinedReader&) = delete;

  absl::Status Feed(Side side, std::string_view bytes);
  // Call it once.
  absl::StatusOr<RoleTable> Finish();

  // After Finish. Empty if the other table was not used.
  const std::optional<JoinOutcome>& outcome() const { return outcome_; }
  // After Finish: the column of the scores' table that they were joined by.
  std::string id_column() const { return parts_[kScores].header.value().name(ids_[kScores]); }

 private:
  struct Part {
    Source source;
    std::string name;
    std::optional<TableReader> probe;  // It stops at the header.
    std::optional<Header> header;
    std::vector<std::string> early_pieces;
    std::vector<Work::Lease> leases;
    std::optional<RoleReader> reader;
  };

  absl::Status In(Side side, const absl::Status& status) const;
  bool HasOwnLabel() const;
  absl::Status FindIds();
  absl::StatusOr<size_t> FindLabel() const;
  absl::Status PlanJoin();
  absl::Status Start();

  std::array<Part, 2> parts_;
  Names names_;
  Bind bind_;
  const Backend& backend_;
  Work& work_;
  std::array<size_t, 2> ids_ = {};
  std::vector<JoinedColumn> columns_;
  std::vector<std::string> warnings_;
  std::optional<JoinOutcome> outcome_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_TABLE_JOINED_READER_H_

#ifndef RANKBOUND_SERVER_APP_TABLE_DESIGN_WATCH_H_
#define RANKBOUND_SERVER_APP_TABLE_DESIGN_WATCH_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/sample/inspection.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {

// Reads the columns that may show a table's design beside those that a use case asks for, and
// inspects them. Every use case that gives a guarantee goes through it.
class DesignWatch {
 public:
  // What the caller has settled already, and so is not looked for.
  struct Settled {
    bool subjects = false;
    bool folds = false;
    bool repeats = false;
    bool weights = false;
    bool counts = false;
    bool split = false;
    // Columns that are no part of the design.
    std::vector<std::string> ordinary;
    // Columns that are no features. One that is named as a subject may still be the subject.
    std::vector<std::string> left_out;
  };

  // Call it once every other column is bound. The slots in `open` have a role that does not keep
  // them from being part of the design too, and those in `shown_apart` give a result for each
  // value.
  absl::Status Bind(const Settled& settled, const std::vector<Slot>& open,
                    const std::vector<Slot>& shown_apart, ColumnBinder& binder);

  // The places in the result are slots of the table.
  absl::StatusOr<FoundDesign> Inspect(const RoleTable& table, std::optional<Slot> label,
                                      const InspectionTerms& terms, Work& work) const;

 private:
  struct Watched {
    Hint hint;
    Slot slot;
    bool is_shown_apart = false;
  };

  std::vector<Watched> watched_;
};

// The columns that a use case may look at unasked, whatever the call.
std::vector<std::string> InspectedColumns(const Header& header);

// Adds to a refusal what was found, since the caller never asked for it. `way_out` names the option
// that undoes it.
absl::Status WithFindings(const absl::Status& status, const std::vector<std::string>& findings,
                          std::string_view way_out);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_TABLE_DESIGN_WATCH_H_

#ifndef RANKBOUND_SERVER_APP_EVALUATION_CATEGORY_COLUMNS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_CATEGORY_COLUMNS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/app/evaluation/categories.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {

// Turns columns of a table into Categories. Each combination of their values is one category.
class CategoryColumns {
 public:
  // An entry is "COL", "COL:month", "COL:quarter" or "COL:year", or several with commas between.
  // A column that has such a name itself comes first.
  absl::Status Bind(const std::vector<std::string>& entries, ColumnBinder& binder,
                    ColumnBinder::Cells cells);

  // For a column of text that is read already.
  void Adopt(Slot slot) { parts_.push_back({slot}); }

  std::vector<Slot> slots() const;
  // For people, such as "region, date by month".
  std::string Title(const RoleTable& table) const;
  // Moves the columns out. A missing cell is a value of its own, with an empty name.
  absl::StatusOr<Categories> Take(RoleTable& table, Work& work) const;

 private:
  struct Part {
    Slot slot;
    std::string period;  // Empty unless the column holds dates.
  };

  std::vector<Part> parts_;
};

// A category for each pair of them that some row has.
absl::StatusOr<Categories> Combined(Categories first, const Categories& second, Work& work);

// For each of a text column's different values, its place among `names`. A value that is none of
// them is refused by its line, and `advice` completes "... is not ".
absl::StatusOr<std::vector<uint32_t>> PlacesOfValues(const Column& column,
                                                     const std::vector<std::string>& names,
                                                     const LineMap& lines, std::string_view advice);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_CATEGORY_COLUMNS_H_

#ifndef RANKBOUND_SERVER_APP_EVALUATION_CATEGORY_COLUMNS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_CATEGORY_COLUMNS_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/app/evaluation/categories.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {

// The edges that were taken from a sample, by the title of the bands.
using BandEdges = std::map<std::string, std::vector<double>>;

// Turns columns of a table into Categories. Each combination of their values is one category.
class CategoryColumns {
 public:
  // An entry is "COL", "COL:month" and the like, or several with commas between. Where cells may be
  // missing, it may also be "COL:40,60" or "COL:quartiles". A column that has such a name itself
  // comes first.
  absl::Status Bind(const std::vector<std::string>& entries, ColumnBinder& binder,
                    ColumnBinder::Cells cells);

  // For a column of text that is read already.
  void Adopt(Slot slot) { parts_.push_back({slot}); }

  // Before Take: gives such bands as quartiles their edges, from `known` or else from the table,
  // and adds them to `known`. Returns a note on each.
  absl::StatusOr<std::vector<std::string>> SettleEdges(const RoleTable& table, bool has_counts,
                                                       BandEdges& known, Work& work);

  std::vector<Slot> slots() const;
  // For people, such as "region, date by month".
  std::string Title(const RoleTable& table) const;
  // Moves the columns out. A missing cell is a value of its own, with an empty name.
  absl::StatusOr<Categories> Take(RoleTable& table, Work& work) const;

 private:
  struct Part {
    bool has_bands() const { return equal_bands > 0 || !edges.empty(); }

    Slot slot = 0;
    std::string period;  // Empty unless the column holds dates.
    int equal_bands = 0;
    std::vector<double> edges;
  };

  static absl::StatusOr<Part> PartOf(const std::string& entry, const std::string& grouping);
  static std::string TitleOf(const Part& part, const RoleTable& table);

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

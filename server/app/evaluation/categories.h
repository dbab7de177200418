#ifndef RANKBOUND_SERVER_APP_EVALUATION_CATEGORIES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_CATEGORIES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/app/common/limits.h"

namespace rankbound::server {

// A column that sorts rows into named parts, such as segments or folds.
struct Categories {
  bool empty() const { return codes.empty(); }

  std::vector<uint32_t> codes;  // One a row: a place in `names`.
  std::vector<std::string> names;
};

struct CategoryRows {
  std::string name;
  std::vector<uint32_t> rows;
};

// The categories that have rows, in order of name. Names that are numbers come first, by value, and
// bands go by their edges.
// Refuses too many, calling them `what` and naming the `field` that gave them.
absl::StatusOr<std::vector<CategoryRows>> SplitByCategory(const Categories& categories,
                                                          std::string_view what,
                                                          std::string_view field,
                                                          const Limits& limits);

// The name of the band from `lower` up to but not including `upper`. An end may be missing.
std::string NameOfBand(std::optional<double> lower, std::optional<double> upper);

// Whether a category of this name comes before one of that.
bool ComesBefore(const std::string& name, const std::string& other);

// Of the names that some row has.
size_t CountOfDistinct(const Categories& categories);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_CATEGORIES_H_

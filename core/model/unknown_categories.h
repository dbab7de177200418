#ifndef RANKBOUND_CORE_MODEL_UNKNOWN_CATEGORIES_H_
#define RANKBOUND_CORE_MODEL_UNKNOWN_CATEGORIES_H_

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/model/model.h"

namespace rankbound {

// Counts the text cells that a model has no feature for. They score as none of its categories,
// which is right for a new value and wrong for a known one spelt differently.
class UnknownCategories {
 public:
  // The model must outlive it.
  explicit UnknownCategories(const Model& model);

  void Count(std::span<const Column> columns);

  // A sentence for each of the first few columns that had such cells.
  std::vector<std::string> Warnings() const;

 private:
  struct ColumnTally {
    absl::flat_hash_set<std::string> known;
    absl::flat_hash_set<std::string> known_loosely;
    const ValueTable* table = nullptr;
    int64_t cells = 0;
    std::string example;
    bool example_is_near_miss = false;
  };
  std::map<std::string, ColumnTally> by_column_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MODEL_UNKNOWN_CATEGORIES_H_

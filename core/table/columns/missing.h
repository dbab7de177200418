#ifndef RANKBOUND_CORE_TABLE_COLUMNS_MISSING_H_
#define RANKBOUND_CORE_TABLE_COLUMNS_MISSING_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/table/options.h"

namespace rankbound {

// Which cells count as missing: the usual markers, and those that the caller adds.
class MissingValues {
 public:
  MissingValues() = default;
  explicit MissingValues(const std::vector<std::string>& words);

  bool Includes(std::string_view cell, ReadAs as) const;
  // For markers such as -999, however the file spells them.
  bool Includes(double number) const { return !numbers_.empty() && numbers_.contains(number); }
  // Whether the caller added any.
  bool has_words() const { return !words_.empty(); }

 private:
  absl::flat_hash_set<std::string> words_;
  absl::flat_hash_set<double> numbers_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_COLUMNS_MISSING_H_

#ifndef RANKBOUND_CORE_MODEL_VALUE_TABLE_H_
#define RANKBOUND_CORE_MODEL_VALUE_TABLE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace rankbound {

// A number for each of a column's many categories, or for each of its codes. Immutable.
class ValueTable {
 public:
  // One list of keys is empty. CheckModel refuses lists that do not fit each other.
  ValueTable(std::vector<std::string> categories, std::vector<double> codes,
             std::vector<float> values);
  ValueTable(const ValueTable&) = delete;
  ValueTable& operator=(const ValueTable&) = delete;

  const std::vector<std::string>& categories() const { return categories_; }
  const std::vector<double>& codes() const { return codes_; }
  const std::vector<float>& values() const { return values_; }
  size_t distinct_keys() const { return by_category_.size() + by_code_.size(); }

  bool Has(std::string_view category) const { return by_category_.contains(category); }
  float Of(std::string_view category, float otherwise) const {
    const auto found = by_category_.find(category);
    return found == by_category_.end() ? otherwise : found->second;
  }
  float Of(double code, float otherwise) const {
    const auto found = by_code_.find(code);
    return found == by_code_.end() ? otherwise : found->second;
  }

 private:
  std::vector<std::string> categories_;
  std::vector<double> codes_;
  std::vector<float> values_;
  absl::flat_hash_map<std::string_view, float> by_category_;
  absl::flat_hash_map<double, float> by_code_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MODEL_VALUE_TABLE_H_

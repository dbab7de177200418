#include "core/model/value_table.h"

#include <cmath>
#include <utility>

namespace rankbound {

ValueTable::ValueTable(std::vector<std::string> categories, std::vector<double> codes,
                       std::vector<float> values)
    : categories_(std::move(categories)), codes_(std::move(codes)), values_(std::move(values)) {
  for (size_t place = 0; place < values_.size(); ++place) {
    if (place < categories_.size()) by_category_.emplace(categories_[place], values_[place]);
    if (place < codes_.size() && !std::isnan(codes_[place]))
      by_code_.emplace(codes_[place], values_[place]);
  }
}

}  // namespace rankbound

#ifndef RANKBOUND_SERVER_APP_MODEL_ENUM_TABLE_H_
#define RANKBOUND_SERVER_APP_MODEL_ENUM_TABLE_H_

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "core/base/status.h"
#include "core/model/kernel.h"

namespace rankbound::server {

// The core values of a proto enum, in the order of its numbers from 1.
template <typename Core, size_t kSize>
struct EnumTable {
  // Empty for 0, which is UNSPECIFIED. A caller may send a number that the enum lacks.
  absl::StatusOr<std::optional<Core>> Find(int number) const {
    if (number == 0) return std::nullopt;
    if (number > 0 && number <= static_cast<int>(kSize)) return values[number - 1];
    return InvalidArgument("{} is {}, which this version does not know", field, number);
  }

  absl::StatusOr<Core> FindOrFirst(int number) const {
    RB_ASSIGN_OR_RETURN(const std::optional<Core> value, Find(number));
    return value.value_or(values.front());
  }

  template <typename Proto>
  Proto NumberOf(std::optional<Core> value) const {
    if (!value) return Proto{};
    return static_cast<Proto>(std::find(values.begin(), values.end(), *value) - values.begin() + 1);
  }

  std::string_view field;
  std::array<Core, kSize> values;
};

inline constexpr EnumTable<KernelKind, 3> kKernelTable = {
    "kernel", {KernelKind::kLinear, KernelKind::kPolynomial, KernelKind::kRbf}};

// The value of a proto's `optional` field.
template <typename T>
std::optional<T> IfSet(bool is_set, T value) {
  return is_set ? std::optional<T>(value) : std::nullopt;
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_ENUM_TABLE_H_

#ifndef RANKBOUND_CORE_CERTIFY_TWINS_H_
#define RANKBOUND_CORE_CERTIFY_TWINS_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/table/table.h"

namespace rankbound {

// Rows that are equal in every compared column.
struct Twins {
  uint32_t size() const { return of_class[0] + of_class[1]; }
  bool commoner_class() const { return of_class[1] > of_class[0]; }

  std::array<uint32_t, 2> of_class{};
  std::array<uint32_t, 2> first_of_class{};
  double expected = 0;  // How many twins chance would give one of them.
};

// Raises each group's `expected` to what some rows suggest. They are `rows` in all, and
// `different_rows` has one of each kind, so that copies do not explain themselves. It estimates
// as if the columns were independent and, if there are `row_hashes`, from the rows that differ from
// the group in one cell. Returns how many different rows the columns' values could make.
absl::StatusOr<double> ExpectTwins(std::span<const Column* const> columns,
                                   std::span<const uint64_t> row_hashes,
                                   std::span<const uint32_t> different_rows, double rows,
                                   std::span<Twins* const> groups, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_TWINS_H_

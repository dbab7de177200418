#ifndef RANKBOUND_CORE_CERTIFY_NEIGHBOURS_H_
#define RANKBOUND_CORE_CERTIFY_NEIGHBOURS_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/examples.h"

namespace rankbound {

// What the nearest neighbours of some rows of one class show. docs/samples.md says how these are
// judged.
struct Neighbourhoods {
  double rows = 0;  // That were looked at. All else is a mean over them.
  // The row lies on one straight line with two others of its class.
  double in_line = 0;
  // The rows of its own class that come first end at a gap: the next row is three times as far.
  double before_a_gap = 0;
  double nearest_differs = 0;  // The nearest row is of the other class.

  // The neighbours of ranks 1 to 2, 2 to 4, 4 to 8 and so on. They stop at half of the class,
  // beyond which the rows are of the other class merely because this one has run out.
  struct Ring {
    double differ = 0;  // The share that is of the other class.
    // How fast the distances grow. For rows that are spread evenly it is the same in each ring.
    double growth = 0;
  };
  std::vector<Ring> rings;
};

// For the negatives and then the positives. `different_rows` has one of each kind. A row is no
// neighbour of its own subject's. Of a large table it looks at one region, in linear time.
absl::StatusOr<std::array<Neighbourhoods, 2>> NeighbourhoodsOf(
    const Examples& examples, std::span<const Column* const> columns,
    std::vector<uint32_t> different_rows, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_NEIGHBOURS_H_

#ifndef RANKBOUND_CORE_BOUND_SCALED_PRODUCT_H_
#define RANKBOUND_CORE_BOUND_SCALED_PRODUCT_H_

#include <cmath>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"

namespace rankbound {

// A table W of positive factors, with k rows and M >= k columns, that is known by its products.
struct FactorTable {
  // Adds the product of W - 1, or of its transpose, with `in` to `out`.
  using Product = absl::FunctionRef<void(std::span<const double> in, std::span<double> out)>;

  // Equal rows, and equal columns, may be given once with their number. The sums are k and M.
  std::span<const double> row_copies;
  std::span<const double> column_copies;
  double least_factor = 0;  // No factor is smaller. Above 0.
  Product add_gains;
  Product add_transposed_gains;
};

// A lower bound on ln P, where P is the mean, over all matchings of the k rows with distinct
// columns, of the product of the k matched factors. If rows and columns are independent draws and
// every factor has a mean of at most c, then P has a mean of at most c^k.
//
// It scales W to be nearly doubly stochastic and applies van der Waerden's bound on permanents.
// What the scaling leaves over is paid for, so the result is a bound whenever it stops. Derived in
// docs/intervals.md, under "The scaled bet".
//
// `scales` holds a positive number for each given column: where the scaling starts, and then where
// it ended. Returns minus infinity at once if the result is seen to be below `hopeless`.
double LogScaledProduct(const FactorTable& table, std::vector<double>& scales,
                        double hopeless = -HUGE_VAL);

// What a call allocates for each given row and column.
inline constexpr size_t kScalingBytesPerLine = 2 * sizeof(double);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_SCALED_PRODUCT_H_

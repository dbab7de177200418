#include "core/sample/sort.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/base/random.h"

namespace rankbound {
namespace {

TEST(OrderKeyTest, KeepsOrderAndValueAndFoldsTheZeros) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const double values[] = {-kInfinity, -1e308, -1, -5e-324, 0, 5e-324, 1, 1e308, kInfinity};
  for (size_t i = 0; i < std::size(values); ++i) {
    EXPECT_EQ(FromOrderKey(OrderKey(values[i])), values[i]);
    EXPECT_TRUE(i == 0 || OrderKey(values[i - 1]) < OrderKey(values[i]));
  }
  EXPECT_EQ(OrderKey(-0.0), OrderKey(0.0));
}

TEST(AscendingOrderTest, IsTheStableOrderWhenValuesTieOrDifferInTheLastBits) {
  Random random(1);
  for (const size_t size : {0, 1, 2, 33, 1000, 140'000}) {
    std::vector<double> values(size);
    for (double& value : values) {
      const double close = 1 + static_cast<double>(random.Below(500)) * 0x1p-52;
      const double choices[] = {random.Normal(), close, -close, -0.0, 0.0, INFINITY};
      value = choices[random.Below(std::size(choices))];
    }
    std::vector<uint32_t> expected(size);
    std::iota(expected.begin(), expected.end(), 0);
    std::stable_sort(expected.begin(), expected.end(),
                     [&](uint32_t a, uint32_t b) { return values[a] < values[b]; });
    EXPECT_TRUE(AscendingOrder(values) == expected) << size;
  }
}

}  // namespace
}  // namespace rankbound

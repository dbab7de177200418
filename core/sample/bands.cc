#include "core/sample/bands.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "core/base/rounding.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

// A number above `below`, and at most `above`.
double BriefestBetween(double below, double above) {
  if (below < 0 && above >= 0) return 0;
  for (int digits = 1; digits < 17 && std::isfinite(above); ++digits) {
    for (const double near : {above, std::midpoint(below, above)}) {
      const double rounded = std::isfinite(near) ? WithDigits(near, digits) : below;
      if (below < rounded && rounded <= above) return rounded;
    }
  }
  return above;
}

}  // namespace

std::vector<double> EdgesOfEqualBands(std::span<const double> values, int bands) {
  std::vector<uint64_t> keys;
  keys.reserve(values.size());
  for (const double value : values) {
    if (!std::isnan(value)) keys.push_back(OrderKey(value));
  }
  SortKeys(keys);
  std::vector<double> edges;
  for (int band = 1; band < bands && !keys.empty(); ++band) {
    const auto wanted = keys.begin() + std::ssize(keys) * band / bands;
    const auto [first, last] = std::ranges::equal_range(keys, *wanted);
    const bool cuts_before =
        last == keys.end() || (first != keys.begin() && wanted - first <= last - wanted);
    const auto cut = cuts_before ? first : last;
    if (cut == keys.begin()) continue;
    const double edge = BriefestBetween(FromOrderKey(cut[-1]), FromOrderKey(*cut));
    if (edges.empty() || edge > edges.back()) edges.push_back(edge);
  }
  return edges;
}

}  // namespace rankbound

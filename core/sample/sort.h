#ifndef RANKBOUND_CORE_SAMPLE_SORT_H_
#define RANKBOUND_CORE_SAMPLE_SORT_H_

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace rankbound {

// An integer that orders as `value` does, with -0 equal to 0. `value` must not be NaN.
inline uint64_t OrderKey(double value) {
  const auto bits = std::bit_cast<int64_t>(value + 0.0);
  return static_cast<uint64_t>(bits ^ ((bits >> 63) | INT64_MIN));
}

inline double FromOrderKey(uint64_t key) {
  const auto bits = static_cast<int64_t>(key);
  return std::bit_cast<double>(bits ^ ((~bits >> 63) | INT64_MIN));
}

// Sorts in place on the calling thread, with vector code chosen at run time.
void SortKeys(std::span<uint64_t> keys);

// Calls visit(key, how often it occurs) for each different one of the sorted keys.
template <typename Visit>
void ForEachRun(std::span<const uint64_t> sorted, Visit visit) {
  for (size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    while (end < sorted.size() && sorted[end] == sorted[begin]) ++end;
    visit(sorted[begin], end - begin);
  }
}

// The indices of `values` from the lowest value up, equal values in order of index. Runs on all
// cores and takes 12 bytes a value at its peak. Needs fewer than 2^32 values, none NaN.
std::vector<uint32_t> AscendingOrder(std::span<const double> values);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_SORT_H_

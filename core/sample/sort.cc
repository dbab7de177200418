#include "core/sample/sort.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "core/base/parallel.h"
#include "core/sample/key_buckets.h"

namespace rankbound {

void SortKeys(std::span<uint64_t> keys) {
  if (keys.size() <= 32) {
    std::sort(keys.begin(), keys.end());
    return;
  }
  thread_local const hwy::Sorter sorter;
  sorter(keys.data(), keys.size(), hwy::SortAscending());
}

// Sorting 64-bit words is over twice as fast as sorting (key, index) pairs. So the index replaces
// the low bits of the key, and the few runs that agree in the high bits are sorted again.
std::vector<uint32_t> AscendingOrder(std::span<const double> values) {
  const size_t size = values.size();
  const int index_bits = std::bit_width(size);
  const uint64_t index_mask = (uint64_t{1} << index_bits) - 1;
  KeyBuckets buckets(
      size, [=](size_t index) { return (OrderKey(values[index]) & ~index_mask) | index; },
      [](size_t) { return size_t{0}; });
  ParallelFor(buckets.range_count(), [&](size_t range) { SortKeys(buckets.keys(range, 0)); });

  const std::span<uint64_t> words = buckets.all_keys();
  std::vector<uint32_t> order(size);
  for (size_t begin = 0, end = 0; begin < size; begin = end) {
    do ++end;
    while (end < size && (words[end] ^ words[begin]) <= index_mask);
    if (end - begin > 1) {
      const std::span<uint64_t> run = words.subspan(begin, end - begin);
      for (uint64_t& word : run) {
        word = OrderKey(values[word & index_mask]) << (64 - index_bits) | (word & index_mask);
      }
      if (!std::is_sorted(run.begin(), run.end())) SortKeys(run);
    }
    for (size_t place = begin; place < end; ++place) order[place] = words[place] & index_mask;
  }
  return order;
}

}  // namespace rankbound

#ifndef RANKBOUND_CORE_SAMPLE_KEY_BUCKETS_H_
#define RANKBOUND_CORE_SAMPLE_KEY_BUCKETS_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/big_vector.h"
#include "core/base/parallel.h"

namespace rankbound {

// Keys dealt into ranges of about equal size, so that each range can be sorted in the cache of a
// core of its own. Equal keys share a range. Within a range the keys are kept apart by a side, 0 or
// 1. Takes 9 bytes a key.
class KeyBuckets {
 public:
  // Deals key_of(0) .. key_of(size - 1) by side_of(index). Each is called more than once.
  template <typename KeyOf, typename SideOf>
  KeyBuckets(size_t size, KeyOf key_of, SideOf side_of);

  size_t range_count() const { return starts_.size() / 2; }
  std::span<uint64_t> keys(size_t range, size_t side) {
    return {keys_.data() + starts_[2 * range + side], keys_.data() + starts_[2 * range + side + 1]};
  }
  std::span<uint64_t> all_keys() { return keys_; }

 private:
  static constexpr size_t kRanges = 64;
  static constexpr size_t kChunk = size_t{1} << 17;
  using Splitters = std::array<uint64_t, kRanges>;
  using Cursors = std::array<size_t, 2 * kRanges>;

  // A search tree: the children of node i are 2i and 2i + 1, from the root at 1.
  static Splitters ChooseSplitters(size_t size, absl::FunctionRef<uint64_t(size_t)> key_of);
  // Turns each chunk's counts into the places where it writes.
  void AssignPlaces(std::span<Cursors> chunks);

  std::vector<size_t> starts_;
  BigVector<uint64_t> keys_;
};

template <typename KeyOf, typename SideOf>
KeyBuckets::KeyBuckets(size_t size, KeyOf key_of, SideOf side_of) : keys_(size) {
  uint64_t* const keys = keys_.data();
  if (size < kChunk) {
    size_t low = 0;
    for (size_t index = 0, high = size; index < size; ++index) {
      const size_t side = side_of(index);
      high -= side;
      keys[side ? high : low] = key_of(index);
      low += 1 - side;
    }
    starts_ = {0, low, size};
    return;
  }
  const Splitters splitters = ChooseSplitters(size, key_of);
  BigVector<uint8_t> buckets(size);
  std::vector<Cursors> chunks((size + kChunk - 1) / kChunk);
  ParallelRanges(size, kChunk, [&](size_t begin, size_t end) {
    // Local copies stay in registers, where the stores below cannot alias them.
    const KeyOf own_key_of = key_of;
    const SideOf own_side_of = side_of;
    const uint64_t* const tree = splitters.data();
    uint8_t* const bucket_of = buckets.data();
    for (size_t index = begin; index < end; ++index) {
      const uint64_t key = own_key_of(index);
      size_t node = 1;
#pragma GCC unroll 6
      for (size_t nodes = 1; nodes < kRanges; nodes *= 2) node += node + (key > tree[node]);
      bucket_of[index] = static_cast<uint8_t>(2 * (node - kRanges) + own_side_of(index));
    }
    Cursors& counts = chunks[begin / kChunk];
    for (size_t index = begin; index < end; ++index) ++counts[bucket_of[index]];
  });
  AssignPlaces(chunks);
  ParallelRanges(size, kChunk, [&](size_t begin, size_t end) {
    const KeyOf own_key_of = key_of;
    const uint8_t* const bucket_of = buckets.data();
    Cursors places = chunks[begin / kChunk];
    for (size_t index = begin; index < end; ++index) {
      keys[places[bucket_of[index]]++] = own_key_of(index);
    }
  });
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_KEY_BUCKETS_H_

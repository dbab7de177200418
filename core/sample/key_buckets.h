#ifndef RANKBOUND_CORE_SAMPLE_KEY_BUCKETS_H_
#define RANKBOUND_CORE_SAMPLE_KEY_BUCKETS_H_

#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "core/base/parallel.h"

namespace rankbound {

// Keys dealt into ranges of about equal size, so that each range can be sorted on a core of its
// own. Equal keys share a range. Within a range the keys are kept apart by a side, 0 or 1.
class KeyBuckets {
 public:
  // Deals key_of(0) .. key_of(size - 1) by side_of(index). Each is called more than once.
  template <typename KeyOf, typename SideOf>
  KeyBuckets(size_t size, KeyOf key_of, SideOf side_of);

  size_t range_count() const { return splitters_.size(); }
  std::span<uint64_t> keys(size_t range, size_t side) {
    return {keys_.get() + starts_[2 * range + side], keys_.get() + starts_[2 * range + side + 1]};
  }
  std::span<uint64_t> all_keys() { return {keys_.get(), starts_.back()}; }

 private:
  static constexpr size_t kMaxRanges = 64;
  static constexpr size_t kChunk = size_t{1} << 17;
  using Cursors = std::array<size_t, 2 * kMaxRanges>;

  void Prepare(size_t size, absl::FunctionRef<uint64_t(size_t)> key_of);
  // Turns each chunk's counts into the places where it writes.
  void AssignPlaces(std::span<Cursors> chunks);

  std::vector<uint64_t> splitters_;  // The lowest key of each range; a power of two of them.
  std::vector<size_t> starts_;
  std::unique_ptr<uint64_t, void (*)(void*)> keys_{nullptr, std::free};
};

template <typename KeyOf, typename SideOf>
KeyBuckets::KeyBuckets(size_t size, KeyOf key_of, SideOf side_of) {
  Prepare(size, key_of);
  const auto bucket_of = [side_of, splitters = splitters_.data(), half = range_count() / 2](
                             uint64_t key, size_t index) {
    size_t range = 0;
    for (size_t step = half; step > 0; step /= 2) {
      range += step & -static_cast<size_t>(key >= splitters[range + step]);
    }
    return 2 * range + side_of(index);
  };
  std::vector<Cursors> chunks((size + kChunk - 1) / kChunk);
  ParallelRanges(size, kChunk, [&chunks, bucket_of, key_of](size_t begin, size_t end) {
    Cursors counts{};
    for (size_t index = begin; index < end; ++index) ++counts[bucket_of(key_of(index), index)];
    chunks[begin / kChunk] = counts;
  });
  AssignPlaces(chunks);
  uint64_t* const keys = keys_.get();
  ParallelRanges(size, kChunk, [&chunks, bucket_of, key_of, keys](size_t begin, size_t end) {
    Cursors places = chunks[begin / kChunk];
    for (size_t index = begin; index < end; ++index) {
      const uint64_t key = key_of(index);
      keys[places[bucket_of(key, index)]++] = key;
    }
  });
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_KEY_BUCKETS_H_

#include "core/sample/key_buckets.h"

#include <bit>

#include "core/base/random.h"
#include "core/sample/sort.h"

namespace rankbound {

KeyBuckets::Splitters KeyBuckets::ChooseSplitters(size_t size,
                                                  absl::FunctionRef<uint64_t(size_t)> key_of) {
  std::vector<uint64_t> probes(32 * kRanges);
  for (size_t probe = 0; probe < probes.size(); ++probe)
    probes[probe] = key_of(Mix64(probe) % size);
  SortKeys(probes);
  Splitters tree{};
  for (size_t node = 1; node < kRanges; ++node) {
    const size_t level_size = std::bit_floor(node);
    tree[node] = probes[(2 * (node - level_size) + 1) * probes.size() / (2 * level_size)];
  }
  return tree;
}

void KeyBuckets::AssignPlaces(std::span<Cursors> chunks) {
  size_t place = 0;
  for (size_t bucket = 0; bucket < 2 * kRanges; ++bucket) {
    starts_.push_back(place);
    for (Cursors& chunk : chunks) place += std::exchange(chunk[bucket], place);
  }
  starts_.push_back(place);
}

}  // namespace rankbound

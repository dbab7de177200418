#include "core/sample/key_buckets.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <new>

#include "core/base/random.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

// Faulting in small pages would cost as much as dealing the keys.
void* AllocateOnHugePages(size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  if (bytes < 2 * kHugePage) return std::malloc(std::max<size_t>(bytes, 1));
  bytes = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  void* memory = std::aligned_alloc(kHugePage, bytes);
#ifdef MADV_HUGEPAGE
  if (memory != nullptr) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

}  // namespace

void KeyBuckets::Prepare(size_t size, absl::FunctionRef<uint64_t(size_t)> key_of) {
  keys_.reset(static_cast<uint64_t*>(AllocateOnHugePages(size * sizeof(uint64_t))));
  if (keys_ == nullptr) throw std::bad_alloc();
  if (size < kChunk) {
    splitters_.assign(1, 0);
    return;
  }
  constexpr size_t kProbesPerRange = 1024;
  splitters_.resize(std::min(kMaxRanges, std::bit_ceil(2 * ThreadCount())));
  std::vector<uint64_t> probes(kProbesPerRange * range_count());
  for (size_t probe = 0; probe < probes.size(); ++probe)
    probes[probe] = key_of(Mix64(probe) % size);
  SortKeys(probes);
  for (size_t range = 1; range < range_count(); ++range) {
    splitters_[range] = probes[range * kProbesPerRange];
  }
}

void KeyBuckets::AssignPlaces(std::span<Cursors> chunks) {
  size_t place = 0;
  for (size_t bucket = 0; bucket < 2 * range_count(); ++bucket) {
    starts_.push_back(place);
    for (Cursors& chunk : chunks) place += std::exchange(chunk[bucket], place);
  }
  starts_.push_back(place);
}

}  // namespace rankbound

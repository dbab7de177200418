#include "core/base/big_vector.h"

#include <sys/mman.h>

#include <cstdint>

namespace rankbound {

void AdviseHugePages([[maybe_unused]] const void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr uintptr_t kHugePage = uintptr_t{2} << 20;
  if (bytes < 2 * kHugePage) return;
  const uintptr_t skipped = -reinterpret_cast<uintptr_t>(memory) % kHugePage;
  madvise(static_cast<char*>(const_cast<void*>(memory)) + skipped,
          (bytes - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace rankbound

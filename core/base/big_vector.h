#ifndef RANKBOUND_CORE_BASE_BIG_VECTOR_H_
#define RANKBOUND_CORE_BASE_BIG_VECTOR_H_

#include <cstddef>
#include <memory>
#include <vector>

namespace rankbound {

// Asks for huge pages behind memory that is about to be filled. Faulting in small pages costs as
// much as a pass over the data. Does nothing for a few megabytes or less.
void AdviseHugePages(const void* memory, size_t bytes);

template <typename T>
struct BigAllocator {
  using value_type = T;

  BigAllocator() = default;
  template <typename U>
  explicit BigAllocator(const BigAllocator<U>&) {}

  T* allocate(size_t size) {
    T* memory = std::allocator<T>().allocate(size);
    AdviseHugePages(memory, size * sizeof(T));
    return memory;
  }
  void deallocate(T* memory, size_t size) { std::allocator<T>().deallocate(memory, size); }
  void construct(T*) {}

  bool operator==(const BigAllocator&) const = default;
};

// A vector of plain data on huge pages. Growing it leaves the new elements unset, so that several
// threads can be the first to touch them.
template <typename T>
using BigVector = std::vector<T, BigAllocator<T>>;

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_BIG_VECTOR_H_

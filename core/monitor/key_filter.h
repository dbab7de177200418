#ifndef RANKBOUND_CORE_MONITOR_KEY_FILTER_H_
#define RANKBOUND_CORE_MONITOR_KEY_FILTER_H_

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

#include "core/monitor/monitor_row.h"

namespace rankbound {

// Which of `parts` equal ranges of keys holds this one. It rises with the key.
inline uint64_t RangeOfKey(const RowKey& key, uint64_t parts) {
  return static_cast<uint64_t>(static_cast<__uint128_t>(key.high) * parts >> 64);
}

// A split-block Bloom filter of 28 bits a key. It never denies a key that was added, and admits
// about one in 60,000 of the others: a key meets hundreds of filters, and each mistake costs a read
// from disk. Its bytes are stored, so the layout never changes.
class KeyFilter {
 public:
  explicit KeyFilter(size_t keys) : bytes_((keys * 28 / 512 + 1) * sizeof(Block), '\0') {}
  explicit KeyFilter(std::string bytes) : bytes_(std::move(bytes)) {}

  bool is_whole() const { return !bytes_.empty() && bytes_.size() % sizeof(Block) == 0; }
  const std::string& bytes() const { return bytes_; }

  void Add(const RowKey& key) {
    Block block = BlockOf(key);
    for (size_t word = 0; word < block.size(); ++word) block[word] |= BitOf(key, word);
    std::memcpy(bytes_.data() + OffsetOf(key), block.data(), sizeof(block));
  }

  bool MayHold(const RowKey& key) const {
    const char* const block = bytes_.data() + OffsetOf(key);
    const auto has_words = [&](size_t begin, size_t end) {
      uint32_t missing = 0;
      for (size_t word = begin; word < end; ++word) {
        uint32_t bits = 0;
        std::memcpy(&bits, block + word * sizeof(bits), sizeof(bits));
        missing |= BitOf(key, word) & ~bits;
      }
      return missing == 0;
    };
    // The first four words lie in one cache line, and turn nearly every other key away.
    return has_words(0, 4) && has_words(4, Block().size());
  }

  void Prefetch(const RowKey& key) const { __builtin_prefetch(bytes_.data() + OffsetOf(key)); }

 private:
  using Block = std::array<uint32_t, 16>;

  // The top of `high` picks the block, so its bottom is free to pick bits.
  static uint32_t BitOf(const RowKey& key, size_t word) {
    return 1U << ((word < 12 ? key.low >> (5 * word) : key.high >> (5 * (word - 12))) & 31);
  }
  size_t OffsetOf(const RowKey& key) const {
    return RangeOfKey(key, bytes_.size() / sizeof(Block)) * sizeof(Block);
  }
  Block BlockOf(const RowKey& key) const {
    Block block;
    std::memcpy(block.data(), bytes_.data() + OffsetOf(key), sizeof(block));
    return block;
  }

  std::string bytes_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_KEY_FILTER_H_

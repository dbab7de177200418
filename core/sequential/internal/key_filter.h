#ifndef RANKBOUND_CORE_SEQUENTIAL_INTERNAL_KEY_FILTER_H_
#define RANKBOUND_CORE_SEQUENTIAL_INTERNAL_KEY_FILTER_H_

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

#include "core/sequential/ledger_row.h"

namespace rankbound {

// Which of `parts` equal ranges of keys holds this one. It rises with the key.
inline uint64_t RangeOfKey(const RowKey& key, uint64_t parts) {
  return static_cast<uint64_t>(static_cast<__uint128_t>(key.high) * parts >> 64);
}

// A split-block Bloom filter of 20 bits a key. It never denies a key that was added, and admits
// about one in 2,000 of the others. Its bytes are stored, so the layout never changes.
class KeyFilter {
 public:
  explicit KeyFilter(size_t keys) : bytes_((keys * 20 / 256 + 1) * sizeof(Block), '\0') {}
  explicit KeyFilter(std::string bytes) : bytes_(std::move(bytes)) {}

  bool is_whole() const { return !bytes_.empty() && bytes_.size() % sizeof(Block) == 0; }
  const std::string& bytes() const { return bytes_; }

  void Add(const RowKey& key) {
    Block block = BlockOf(key);
    for (size_t word = 0; word < block.size(); ++word) block[word] |= BitOf(key, word);
    std::memcpy(bytes_.data() + OffsetOf(key), block.data(), sizeof(block));
  }

  bool MayHold(const RowKey& key) const {
    const Block block = BlockOf(key);
    uint32_t missing = 0;
    for (size_t word = 0; word < block.size(); ++word) {
      missing |= BitOf(key, word) & ~block[word];
      if (word == 3 && missing != 0) break;
    }
    return missing == 0;
  }

  void Prefetch(const RowKey& key) const { __builtin_prefetch(bytes_.data() + OffsetOf(key)); }

 private:
  using Block = std::array<uint32_t, 8>;

  static uint32_t BitOf(const RowKey& key, size_t word) {
    return 1U << (key.low >> (5 * word) & 31);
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

#endif  // RANKBOUND_CORE_SEQUENTIAL_INTERNAL_KEY_FILTER_H_

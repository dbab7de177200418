#ifndef RANKBOUND_CORE_BASE_RANDOM_H_
#define RANKBOUND_CORE_BASE_RANDOM_H_

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

namespace rankbound {

// SplitMix64's output function: a bijection that scatters neighbouring values.
constexpr uint64_t Mix64(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

// xoshiro256**, with sampling written out here because the standard library's differs between
// vendors. Stored certificates replay these draws, so no sequence may ever change.
// Not thread-safe: give each task a stream of its own.
class Random {
 public:
  // Different streams of one seed are unrelated.
  explicit Random(uint64_t seed, uint64_t stream = 0);

  uint64_t Next() {
    const uint64_t result = std::rotl(state_[1] * 5, 7) * 9;
    const uint64_t shifted = state_[1] << 17;
    state_[2] ^= state_[0];
    state_[3] ^= state_[1];
    state_[1] ^= state_[2];
    state_[0] ^= state_[3];
    state_[2] ^= shifted;
    state_[3] = std::rotl(state_[3], 45);
    return result;
  }

  // Exactly uniform on 0 .. bound - 1, by Lemire's multiply and reject. Needs bound > 0.
  uint64_t Below(uint64_t bound) {
    __uint128_t product = static_cast<__uint128_t>(Next()) * bound;
    if (static_cast<uint64_t>(product) < bound) {
      const uint64_t rejected = -bound % bound;
      while (static_cast<uint64_t>(product) < rejected) {
        product = static_cast<__uint128_t>(Next()) * bound;
      }
    }
    return static_cast<uint64_t>(product >> 64);
  }

  // Uniform on [0, 1), from the top 53 bits.
  double Uniform() { return static_cast<double>(Next() >> 11) * 0x1p-53; }

  // Standard normal, by the cosine half of Box-Muller.
  double Normal();

  // Fisher-Yates, from the last place down.
  template <typename T>
  void Shuffle(std::span<T> values) {
    for (size_t left = values.size(); left > 1; --left) {
      std::swap(values[left - 1], values[Below(left)]);
    }
  }

 private:
  std::array<uint64_t, 4> state_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_RANDOM_H_

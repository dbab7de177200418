#include "core/sample/class_keys.h"

#include <algorithm>
#include <cmath>

#include "core/sample/sort.h"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sample/class_keys.cc"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace rankbound::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, 8>;
using Keys = hn::RebindToUnsigned<Doubles>;
using SignedKeys = hn::RebindToSigned<Doubles>;

// Calls visit(scores, which are negatives in the range, which are positives) on each vector.
template <typename Visit>
HWY_INLINE void ForEachVector(const RowsInRange& rows, Visit visit) {
  const Doubles tag;
  const auto least = hn::Set(tag, rows.least);
  const auto limit = hn::Set(tag, rows.limit);
  const auto step = [&](const double* cells, const uint8_t* marks) HWY_ATTR {
    const auto scores = hn::LoadU(tag, cells);
    const auto labels =
        hn::PromoteTo(Keys(), hn::PromoteTo(hn::Rebind<uint32_t, Doubles>(),
                                            hn::LoadU(hn::Rebind<uint8_t, Doubles>(), marks)));
    const auto inside =
        hn::RebindMask(Keys(), hn::AndNot(hn::Ge(scores, limit), hn::Ge(scores, least)));
    const auto negative = hn::Eq(labels, hn::Zero(Keys()));
    visit(scores, hn::And(negative, inside), hn::AndNot(negative, inside));
  };
  const double* const scores = rows.scores.data();
  const uint8_t* const labels = rows.labels.data();
  const size_t size = rows.scores.size();
  const size_t lanes = hn::Lanes(tag);
  size_t row = 0;
  for (; row + lanes <= size; row += lanes) step(scores + row, labels + row);
  std::array<double, 8> last_scores;
  std::array<uint8_t, 8> last_labels{};
  last_scores.fill(NAN);
  std::copy(scores + row, scores + size, last_scores.begin());
  std::copy(labels + row, labels + size, last_labels.begin());
  step(last_scores.data(), last_labels.data());
}

void CountClasses(const RowsInRange& rows, std::array<size_t, 2>& counts) {
  size_t negatives = 0;
  size_t positives = 0;
  ForEachVector(rows, [&](auto, auto negative, auto positive) HWY_ATTR {
    negatives += hn::CountTrue(Keys(), negative);
    positives += hn::CountTrue(Keys(), positive);
  });
  counts = {negatives, positives};
}

HWY_INLINE hn::Vec<Keys> KeysAtFront(hn::Vec<Keys> keys, hn::Mask<Keys> wanted) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // In Highway 1.0.3, GCC copies a table of 2 KB to the stack for each Compress.
  return {_mm512_maskz_compress_epi64(wanted.raw, keys.raw)};
#else
  return hn::Compress(keys, wanted);
#endif
}

void CopyKeys(const RowsInRange& rows, std::array<std::span<uint64_t>, 2> keys) {
  uint64_t* negatives = keys[0].data();
  uint64_t* positives = keys[1].data();
  uint64_t* const negatives_end = negatives + keys[0].size();
  uint64_t* const positives_end = positives + keys[1].size();
  ForEachVector(rows, [&](auto scores, auto negative, auto positive) HWY_ATTR {
    const auto bits = hn::BitCast(SignedKeys(), hn::Add(scores, hn::Zero(Doubles())));
    const auto key = hn::BitCast(Keys(), hn::Xor(bits, hn::Or(hn::BroadcastSignBit(bits),
                                                              hn::Set(SignedKeys(), INT64_MIN))));
    hn::StoreU(KeysAtFront(key, negative), Keys(), negatives);
    hn::StoreU(KeysAtFront(key, positive), Keys(), positives);
    // The ends hold even if another thread of a caller changes the scores that it has lent.
    negatives = std::min(negatives + hn::CountTrue(Keys(), negative), negatives_end);
    positives = std::min(positives + hn::CountTrue(Keys(), positive), positives_end);
  });
}

size_t Repeats(std::span<const uint64_t> keys) {
  const Keys tag;
  size_t repeats = 0;
  size_t place = 1;
  for (; place + hn::Lanes(tag) <= keys.size(); place += hn::Lanes(tag)) {
    repeats +=
        hn::CountTrue(tag, hn::Eq(hn::LoadU(tag, &keys[place]), hn::LoadU(tag, &keys[place - 1])));
  }
  for (; place < keys.size(); ++place) repeats += keys[place] == keys[place - 1];
  return repeats;
}

// For a vector of positives at once: how many of the sorted negatives lie below each. None of them
// is above `highest`.
HWY_INLINE void CountBelow(const uint64_t* positives, uint64_t highest, const uint64_t* negatives,
                           uint64_t* counts) {
  const Keys tag;
  const auto keys = hn::LoadU(tag, positives);
  hn::Vec<Keys> sums[2] = {hn::Zero(tag), hn::Zero(tag)};
  do {
#pragma GCC unroll 8
    for (size_t place = 0; place < kKeyPadding; ++place) {
      const auto is_below = hn::Lt(hn::Set(tag, negatives[place]), keys);
      auto& sum = sums[place % 2];
      sum = hn::IfThenElse(is_below, hn::Add(sum, hn::Set(tag, 1)), sum);
    }
    negatives += kKeyPadding;
  } while (negatives[-1] < highest);
  hn::StoreU(hn::Add(sums[0], sums[1]), tag, counts);
}

ScoreGroup* Merge(std::array<std::span<uint64_t>, 2> keys, ScoreGroup* out) {
  // No score has this key.
  for (const std::span<uint64_t> own : keys)
    std::fill_n(own.data() + own.size(), kKeyPadding, UINT64_MAX);
  const uint64_t* negative = keys[0].data();
  const uint64_t* positive = keys[1].data();
  const uint64_t* const negatives_end = negative + keys[0].size();
  const uint64_t* const positives_end = positive + keys[1].size();
  while (positive < positives_end) {
    const uint64_t* const first_negative = negative;
    const uint64_t* const first = positive;
    const uint64_t* const end = std::min(first + hn::Lanes(Keys()), positives_end);
    uint64_t below[kKeyPadding];
    CountBelow(first, end[-1], first_negative, below);
    while (positive < end) {
      const uint64_t key = *positive;
      const uint64_t* const level = first_negative + below[positive - first];
      // Whether any negatives lie between two positives is a coin toss, so it takes no branch.
      *out = {FromOrderKey(*negative), 0, static_cast<double>(level - negative)};
      out += level > negative;
      negative = level;
      *out = {FromOrderKey(key), 1, 0};
      if (*++positive == key || *negative == key) {
        const auto is_level = [key](uint64_t other) { return other == key; };
        const uint64_t* const second = positive;
        positive = std::find_if_not(positive, positives_end, is_level);
        negative = std::find_if_not(negative, negatives_end, is_level);
        out->positives += static_cast<double>(positive - second);
        out->negatives = static_cast<double>(negative - level);
      }
      ++out;
    }
  }
  if (negative < negatives_end)
    *out++ = {FromOrderKey(*negative), 0, static_cast<double>(negatives_end - negative)};
  return out;
}

}  // namespace rankbound::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankbound {
namespace {

HWY_EXPORT(CountClasses);
HWY_EXPORT(CopyKeys);
HWY_EXPORT(Repeats);
HWY_EXPORT(Merge);

}  // namespace

std::array<size_t, 2> CountByClass(const RowsInRange& rows) {
  std::array<size_t, 2> counts{};
  HWY_DYNAMIC_DISPATCH(CountClasses)(rows, counts);
  return counts;
}

void CopyKeysByClass(const RowsInRange& rows, std::array<std::span<uint64_t>, 2> keys) {
  HWY_DYNAMIC_DISPATCH(CopyKeys)(rows, keys);
}

size_t CountRepeats(std::span<const uint64_t> keys) { return HWY_DYNAMIC_DISPATCH(Repeats)(keys); }

std::span<ScoreGroup> MergeClasses(std::array<std::span<uint64_t>, 2> keys, ScoreGroup* out) {
  return {out, HWY_DYNAMIC_DISPATCH(Merge)(keys, out)};
}

}  // namespace rankbound
#endif  // HWY_ONCE

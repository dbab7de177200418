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

void CopyKeys(const RowsInRange& rows, std::array<std::span<uint64_t>, 2> keys) {
  uint64_t* negatives = keys[0].data();
  uint64_t* positives = keys[1].data();
  uint64_t* const negatives_end = negatives + keys[0].size();
  uint64_t* const positives_end = positives + keys[1].size();
  ForEachVector(rows, [&](auto scores, auto negative, auto positive) HWY_ATTR {
    const auto bits = hn::BitCast(SignedKeys(), hn::Add(scores, hn::Zero(Doubles())));
    const auto key = hn::BitCast(Keys(), hn::Xor(bits, hn::Or(hn::BroadcastSignBit(bits),
                                                              hn::Set(SignedKeys(), INT64_MIN))));
    hn::StoreU(hn::Compress(key, negative), Keys(), negatives);
    hn::StoreU(hn::Compress(key, positive), Keys(), positives);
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

// The first of the sorted keys that is not below `key`. It looks at `kWindow` of them at a time.
template <size_t kWindow>
HWY_INLINE const uint64_t* SkipBelow(const uint64_t* keys, uint64_t key) {
  const Keys tag;
  const auto wanted = hn::Set(tag, key);
  for (size_t below = kWindow; below == kWindow; keys += below) {
    below = 0;
    for (size_t place = 0; place < kWindow; place += hn::Lanes(tag))
      below += hn::CountTrue(tag, hn::Lt(hn::LoadU(tag, keys + place), wanted));
  }
  return keys;
}

template <size_t kWindow>
HWY_INLINE ScoreGroup* MergeBy(std::array<std::span<uint64_t>, 2> keys, ScoreGroup* out) {
  const uint64_t* negative = keys[0].data();
  const uint64_t* const negatives_end = negative + keys[0].size();
  const uint64_t* const positives_end = keys[1].data() + keys[1].size();
  for (const uint64_t* positive = keys[1].data(); positive < positives_end;) {
    const uint64_t key = *positive;
    const uint64_t* const level = SkipBelow<kWindow>(negative, key);
    // Whether any negatives lie between two positives is a coin toss, so it takes no branch.
    *out = {FromOrderKey(*negative), 0, static_cast<double>(level - negative)};
    out += level != negative;
    negative = level;
    const uint64_t* const first_positive = positive++;
    if (*negative == key && negative < negatives_end)
      negative = key == UINT64_MAX ? negatives_end : SkipBelow<kWindow>(negative, key + 1);
    while (positive < positives_end && *positive == key) ++positive;
    *out++ = {FromOrderKey(key), static_cast<double>(positive - first_positive),
              static_cast<double>(negative - level)};
  }
  if (negative < negatives_end)
    *out++ = {FromOrderKey(*negative), 0, static_cast<double>(negatives_end - negative)};
  return out;
}

ScoreGroup* Merge(std::array<std::span<uint64_t>, 2> keys, ScoreGroup* out) {
  std::fill_n(keys[0].data() + keys[0].size(), kKeyPadding, UINT64_MAX);
  return keys[0].size() > 6 * keys[1].size() ? MergeBy<kKeyPadding>(keys, out)
                                             : MergeBy<8>(keys, out);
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

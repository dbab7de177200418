#ifndef RANKBOUND_CORE_SEQUENTIAL_LEDGER_ROW_H_
#define RANKBOUND_CORE_SEQUENTIAL_LEDGER_ROW_H_

#include <compare>
#include <cstdint>
#include <limits>
#include <string_view>

namespace rankbound {

// Microseconds since 1970.
using Micros = int64_t;

// Stands for a row's id, and orders the rows that share a time.
struct RowKey {
  // XXH3's 128 bits. Stored rows depend on it, so it never changes.
  static RowKey OfId(std::string_view id);

  auto operator<=>(const RowKey&) const = default;

  uint64_t high = 0;
  uint64_t low = 0;
};

// Rows enter the evidence in this order. No part of it depends on a score.
struct RowOrder {
  auto operator<=>(const RowOrder&) const = default;

  Micros time = std::numeric_limits<Micros>::min();
  // Rows that arrive after others of their time have entered go in a later round.
  int64_t round = 0;
  RowKey key;
};

// All that is known of one row. A server stores these bytes as they are, little-endian.
struct LedgerRow {
  enum Flag : uint32_t {
    kHasScore = 1,
    kHasLabel = 2,
    kPositive = 4,
    // The score or the label came after the row's turn, and is not in the evidence.
    kLate = 8,
    // Only on the way in: the caller gave no id, or no time.
    kNeedsKey = 16,
    kNeedsTime = 32,
  };

  bool Is(Flag flag) const { return (flags & flag) != 0; }
  bool IsEvidence() const { return Is(kHasScore) && Is(kHasLabel) && !Is(kLate); }

  RowOrder order;
  double score = 0;
  // The later of the row's time and its score's arrival.
  Micros wait_start = 0;
  uint32_t segment = 0;  // 0 for none.
  uint32_t flags = 0;
};

static_assert(sizeof(LedgerRow) == 56);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SEQUENTIAL_LEDGER_ROW_H_

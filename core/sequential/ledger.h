#ifndef RANKBOUND_CORE_SEQUENTIAL_LEDGER_H_
#define RANKBOUND_CORE_SEQUENTIAL_LEDGER_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <queue>
#include <span>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "core/sequential/ledger_row.h"

namespace rankbound {

// Joins scores to labels, counts each id once, and lets rows enter in an order that neither their
// scores nor their place in a batch can sway. Every change is a page of new row versions, which a
// caller can store and hand back after a restart. Not thread-safe.
class Ledger {
 public:
  struct Waits {
    Micros hold = 0;  // Every row waits this long, for stragglers that belong before it.
    Micros wait = 0;  // A row waits at most this long for its label.
    // Rows with no time that arrive within this of each other share one.
    Micros cohort = 0;
  };

  // What must be stored besides the pages.
  struct Position {
    RowOrder last_entered;
    Micros cohort_time = RowOrder().time;
    int64_t pages_written = 0;
  };

  struct Outcome {
    int64_t accepted = 0;
    int64_t duplicates = 0;
    int64_t late = 0;
    // Rows that contradict what is known of their id, and changed nothing.
    std::vector<RowKey> conflicts;
  };

  Ledger(Waits waits, Position position) : waits_(waits), position_(position) {}

  // Adds one page, perhaps an empty one. The order of `rows` has no effect.
  Outcome Add(std::vector<LedgerRow> rows, Micros now);
  // Whether adding this row would bring a score that is not known yet.
  bool WouldQueue(const LedgerRow& row) const;
  // Takes back a stored page. Oldest first, and before anything else is called.
  void RestorePage(std::vector<LedgerRow> page);

  // The next row, labelled or not, if its turn has come; else null. Valid until the next change.
  const LedgerRow* Release(Micros now);
  // When Release will next give a row, if no more rows come.
  std::optional<Micros> NextDue() const;
  // The rows from `time` on that have entered, in no order.
  void VisitEnteredSince(Micros time, absl::FunctionRef<void(const LedgerRow&)> visit) const;

  // Forgets the oldest page's ids, unless it has a row that waits or whose time is `keep_from` or
  // later.
  bool ForgetOldestPage(Micros keep_from);

  const Position& position() const { return position_; }
  std::span<const LedgerRow> newest_page() const { return pages_.back().rows; }
  int64_t waiting_rows() const { return static_cast<int64_t>(waiting_.size()); }
  int64_t remembered_rows() const { return remembered_rows_; }

 private:
  struct Page {
    std::vector<LedgerRow> rows;
    RowOrder last;
  };
  struct ByKey {
    using is_transparent = void;
    static const RowKey& Of(const RowKey& key) { return key; }
    static const RowKey& Of(const LedgerRow* row) { return row->order.key; }
    size_t operator()(const auto& value) const { return Of(value).low; }
    bool operator()(const auto& a, const auto& b) const { return Of(a) == Of(b); }
  };

  void CompleteRows(std::vector<LedgerRow>& rows, Micros now);
  // The row's new version, or nothing if `incoming` changes nothing.
  std::optional<LedgerRow> Merge(LedgerRow incoming, Micros now, Outcome& outcome) const;
  // `row` must lie in the newest page.
  void Index(const LedgerRow& row);
  bool HasEntered(const LedgerRow& row) const { return row.order <= position_.last_entered; }
  const LedgerRow& NextInLine() const { return **latest_.find(waiting_.top().key); }
  Micros DueTime(const LedgerRow& row) const;

  const Waits waits_;
  Position position_;
  std::deque<Page> pages_;
  absl::flat_hash_set<const LedgerRow*, ByKey, ByKey> latest_;
  std::priority_queue<RowOrder, std::deque<RowOrder>, std::greater<>> waiting_;
  int64_t remembered_rows_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SEQUENTIAL_LEDGER_H_

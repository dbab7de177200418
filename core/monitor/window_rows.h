#ifndef RANKBOUND_CORE_MONITOR_WINDOW_ROWS_H_
#define RANKBOUND_CORE_MONITOR_WINDOW_ROWS_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/monitor/counted_row.h"
#include "core/monitor/window_bets.h"

namespace rankbound {

// After a window in which a subject was positive, it is left out of so many: about three days.
inline int64_t WindowsOfRest(Micros window) {
  constexpr Micros kRest = Micros{3} * 24 * 3600 * 1'000'000;
  return std::clamp<int64_t>(kRest / window, 2, 200);
}

// The latest version of each of a window's rows, and which of them count. No result depends on the
// order of different rows. Described in docs/monitor-guarantees.md.
class WindowRows {
 public:
  // `revisions` is about how many rows are later versions of others.
  WindowRows(const StreamTerms& terms, int challengers, size_t revisions);

  // Add the versions of a row from the newest back.
  void Add(const MonitorRow& row);
  size_t size() const { return rows_.size(); }

  // Call it once, before all that follows. It draws one row of each subject, and leaves out those
  // that are `resting`. Returns the subjects whose drawn row is positive, in rising order.
  std::vector<uint64_t> Draw(uint64_t seed, const absl::flat_hash_set<uint64_t>& resting);

  // Of a segment or a version, or of all rows for 0. They are in order of version, and then of
  // score.
  std::vector<CountedRow> RowsOfTrack(uint32_t track) const;

  struct Lead {
    WindowBets bets;
    int64_t rows = 0;  // That the challenger has scored, labelled or not.
  };
  Lead LeadOf(int challenger) const;

 private:
  std::vector<uint32_t> Order() const;
  std::vector<uint64_t> KeepOneRowOfEachSubject(uint64_t seed,
                                                const absl::flat_hash_set<uint64_t>& resting);

  const StreamTerms terms_;
  std::vector<CountedRow> rows_;
  std::vector<uint64_t> subjects_;  // It ends at the last row that has one.
  std::vector<std::vector<double>> challengers_;
  absl::flat_hash_set<std::pair<uint64_t, uint64_t>> revised_;

  // From Draw: the places of the rows that count.
  std::vector<uint32_t> counted_;
  std::map<uint32_t, std::vector<uint32_t>> by_track_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_WINDOW_ROWS_H_

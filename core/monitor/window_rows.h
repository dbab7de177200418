#ifndef RANKBOUND_CORE_MONITOR_WINDOW_ROWS_H_
#define RANKBOUND_CORE_MONITOR_WINDOW_ROWS_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "core/base/guarantee.h"
#include "core/base/work.h"
#include "core/monitor/monitor_row.h"
#include "core/monitor/window_bets.h"

namespace rankbound {

// What the rows of one window show, or those of one of its segments.
struct WindowFigures {
  struct Estimate {
    double auc = 0;
    Bound bound;
    WindowBets bets;
  };
  struct Completions {
    Interval auc;                          // From AucOverCompletions.
    WindowBets::LogProducts least_on_low;  // From LeastOnLow.
  };

  std::optional<Estimate> estimate;        // Needs both classes.
  std::optional<Completions> completions;  // Needs unlabelled rows, and labels of both classes.
  std::vector<double> positive_sketch;
  std::vector<double> negative_sketch;
};

// The latest version of each of a window's rows. No result depends on the order of different rows.
class WindowRows {
 public:
  // `revisions` is about how many rows are later versions of others.
  WindowRows(int challengers, bool unlabelled_as_negative, size_t revisions);

  // Add the versions of a row from the newest back.
  void Add(const MonitorRow& row);
  size_t size() const { return size_; }

  // Of a segment, or of all rows for 0. It uses those rows up, so ask once.
  absl::StatusOr<WindowFigures> TakeFigures(uint32_t segment, Delta delta, Work& work);
  // For each challenger, on the rows that it has scored.
  std::vector<WindowBets> BetsOnLeads();

 private:
  using ByLabel = std::array<std::vector<double>, 3>;  // By MonitorRow::Label.

  const bool unlabelled_as_negative_;
  size_t size_ = 0;
  // The champion's scores.
  ByLabel all_;
  std::map<uint32_t, ByLabel> segments_;
  std::vector<std::array<std::vector<ScorePair>, 2>> pairs_;  // By challenger, negatives first.
  absl::flat_hash_set<std::pair<uint64_t, uint64_t>> revised_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_WINDOW_ROWS_H_

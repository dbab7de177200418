#ifndef RANKBOUND_CORE_MONITOR_SCORE_SHIFT_H_
#define RANKBOUND_CORE_MONITOR_SCORE_SHIFT_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/delta.h"
#include "core/monitor/monitor_row.h"

namespace rankbound {

// A sketch of the scores of one window, or of a reference table.
struct ScoreProfile {
  // The least and the most rows that can have this score or a higher one.
  Interval RowsFrom(double score) const;

  int64_t rows = 0;
  std::vector<double> scores;  // At ranks that follow from `rows`.
  int64_t missing = 0;         // Not among `rows`.
  int64_t flagged = 0;
  uint32_t version = 0;  // Of the model that gave the scores.
};

ScoreProfile ProfileOfScores(std::span<const double> sorted, int64_t missing,
                             std::optional<double> threshold);

// Whether the scores have moved from a reference by more than a stated size. It is given whole
// windows in order of time. Derived in docs/monitor-guarantees.md.
struct ShiftWatch {
  // One share that is watched.
  struct Level {
    enum class Kind { kFromScore, kFlagged, kMissing };

    Kind kind = Kind::kFromScore;
    double score = 0;
    double share = 0;  // In the reference.
    Interval usual;    // With the reference's own noise and cycles.
    // The evidence that it has risen too far, and fallen.
    double rises = 0;
    double falls = 0;
  };

  struct Terms {
    double size = 0;    // A factor of the odds, above 1.
    double budget = 0;  // Windows to one false alarm.
    std::optional<double> threshold;
  };

  struct Shift {
    Micros time = 0;
    Level level;
    double share = 0;
  };

  bool has_reference() const { return !levels.empty(); }
  // In place of the first windows.
  void TakeReference(std::span<const ScoreProfile> profiles, const Terms& terms);

  void Add(const ScoreProfile& window, Micros start, Micros end, Micros newest_row_time,
           const Terms& terms);
  // Keeps the reference.
  void Restart();

  // Whether a window has fewer rows than the one before, and none in the reference's highest or
  // lowest tenth. The first of several batches that were cut by score looks like this.
  bool LooksCut(const ScoreProfile& window) const;

  std::vector<ScoreProfile> gathered;  // Until there are enough for a reference.
  std::vector<Level> levels;
  std::optional<uint32_t> version;
  std::optional<Micros> start_time;  // Of a reference that comes from the first windows.
  double usual_rows = 0;
  std::optional<Shift> fired;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_SCORE_SHIFT_H_

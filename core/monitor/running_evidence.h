#ifndef RANKBOUND_CORE_MONITOR_RUNNING_EVIDENCE_H_
#define RANKBOUND_CORE_MONITOR_RUNNING_EVIDENCE_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/delta.h"
#include "core/monitor/alarm.h"
#include "core/monitor/window_bets.h"

// Which windows go into which of a monitor's intervals. Each class here is given the windows in
// order of time. Derived in docs/monitor-guarantees.md.
namespace rankbound {

// The fewest rows of the rarer class on which a monitor says that all is well.
inline constexpr double kEnoughMonitorPairs = 30;

// The sums of the bets so far.
class RunningBets {
 public:
  // `past` is from windows that are final.
  explicit RunningBets(const WindowBets& past) : all_(past), final_(past) {}

  void Add(const WindowBets& bets, bool is_final);

  const WindowBets& all() const { return all_; }
  // Up to the first window that is not final. Skipping only that one would let the delay of its
  // labels, which may follow the scores, choose the sample.
  const WindowBets& final() const { return provisional_ ? final_ : all_; }
  bool provisional() const { return provisional_; }

 private:
  WindowBets all_;
  WindowBets final_;
  bool provisional_ = false;
};

// The latest windows, as many as it takes to have 200 rows of the rarer class.
class RecentWindows {
 public:
  struct Window {
    int64_t index = 0;
    Micros newest_row_time = 0;
    WindowBets bets;       // With no pairs if it lacks a class.
    bool is_whole = true;  // Not still open, nor a part of a day.
  };
  struct Span {
    WindowBets bets;
    int64_t first_index = 0;
    Micros newest_row_time = 0;
    // One of its windows, or one that was left out after the first, is not final.
    bool provisional = false;
  };

  // `awaited` is the number of rows whose labels may yet change the bets.
  void Add(const Window& window, bool is_final, int64_t awaited);

  // Of the windows that have nearly all their labels, or of all if those have too few pairs.
  Span Shown() const;
  bool has_enough_labels() const { return Sum(labelled_).bets.pairs >= kEnoughMonitorPairs; }
  // Whether the band of the whole windows lies below `level`, with or without those that are short
  // of labels. A part of a day can differ from the whole, so it counts only if it shows a collapse.
  bool LookBelow(double level, Delta delta) const;

 private:
  // Each window has a pair, so a span never has more windows than this either.
  static constexpr size_t kPairs = 200;

  // The last kPairs windows. The one that was added as number i, from 0, is at i % kPairs.
  struct Ring {
    void Add(const Window& window);

    std::vector<Window> windows;
    size_t added = 0;
  };

  Span Sum(const Ring& ring, bool only_whole = false) const;

  Ring all_;
  Ring labelled_;
  WindowBets since_whole_;
  std::optional<int64_t> newest_provisional_;
};

// A floor that is taken from the first final windows, for those that follow.
struct StreamFloor {
  void Add(const WindowBets& window, Micros newest_row_time);

  WindowBets first;
  std::optional<double> floor;
  Micros taken_time = 0;
};

// The band on a challenger's lead that holds at all times.
class RunningLead {
 public:
  struct Band {
    Interval interval;
    double pairs = 0;
  };
  struct Champion {
    double recent_auc = 0;
    double floor = 0;
    bool has_selective_labels = false;
  };
  // A mean lead over all time says nothing about today, so any of these withholds a switch.
  enum class Doubt { kNone, kStopped, kBehindLately, kBelowFloor, kSelectiveLabels };
  struct Advice {
    enum class Verdict { kSwitch, kKeep, kUndecided } verdict;
    Doubt doubt;
  };

  explicit RunningLead(const WindowBets& past) : bets_(past) {}

  // `awaited` rows wait for their labels. `only_gains_rows` says that the window is closed, that
  // the bets know all its labelled rows, and that a label can add a row to them but never move one.
  void Add(const WindowBets& bets, bool is_final, int64_t awaited, bool only_gains_rows);

  // For each closed window, and any other that it has scored.
  void NoteScored(bool has_scored) { windows_missed_ = has_scored ? 0 : windows_missed_ + 1; }

  // The lead in the latest windows, as RecentWindows picks them.
  std::optional<double> Recent() const;

  const RunningBets& bets() const { return bets_; }
  // The narrower of two: that of the final windows, and one that goes on through closed windows
  // that lack few labels, and allows for the worst that those could do.
  Band Guaranteed(Delta delta) const;
  // `band` is the guaranteed one.
  Advice Advise(Interval band, const Champion& champion) const;

 private:
  Doubt DoubtAbout(const Champion& champion) const;

  RunningBets bets_;
  RecentWindows recent_;
  WindowBets last_;
  int windows_missed_ = 0;
  WindowBets settled_;
  double awaited_ = 0;
  bool can_settle_ = true;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_RUNNING_EVIDENCE_H_

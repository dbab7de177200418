#ifndef RANKBOUND_SERVER_APP_MONITOR_WINDOW_FIGURES_H_
#define RANKBOUND_SERVER_APP_MONITOR_WINDOW_FIGURES_H_

#include <chrono>
#include <span>
#include <vector>

#include "core/base/work.h"
#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

// Whether any of its rows has a label, or is taken to have one.
bool HasAClass(const stored::Window& window, const MonitorRules& rules);

// About how much work WorkOutFigures is, in rows sorted.
int64_t CostOfFigures(const stored::Window& window, const MonitorRules& rules);

// Brings the figures of `window` up to date with its rows: the pages stored up to the revision of
// `state`, and `fresh`, which are not stored yet. They do not depend on the order of the rows.
// `earlier` are newer versions of windows of `state`, in order of index.
absl::Status WorkOutFigures(const MonitorState& state, MonitorStore& store,
                            std::span<const MonitorRow> fresh,
                            std::span<const stored::Window> earlier, Work& work,
                            stored::Window& window);

// For a window with no class, whose scores need not be read yet.
void TakeCountsAsFigures(const MonitorState& state, stored::Window& window);

// A window depends on which subjects were positive just before it. This adds to `changed`, which is
// in order of index, the windows that those changes outdate. With `are_in_step`, each of `changed`
// was figured with those before it.
void OutdateFollowers(const MonitorState& state, bool are_in_step,
                      std::vector<stored::Window>& changed);

// Those that have lagged the longest, as many as take a fraction of a second, in order of index.
std::vector<stored::Window> WindowsToCatchUp(const MonitorState& state, Micros now);

// What WorkOutFigures needs for the windows of a batch that is stored without their figures.
struct PostponedFigures {
  struct OfWindow {
    stored::Window window;
    std::vector<MonitorRow> fresh;
  };

  MonitorState state;             // With the revision and the windows from before the batch.
  std::vector<OfWindow> windows;  // In order of index.
};

// Gives windows the figures that were worked out for earlier versions of them. `are_in_step` is as
// for OutdateFollowers.
void PutFigures(std::span<const stored::Window> figured, bool are_in_step, MonitorState& state,
                MonitorChange& change);

// How much of that work appends may do themselves, so that one row into a huge window is cheap. The
// rest is done in the background. Not thread-safe.
class FigureAllowance {
 public:
  // False, and nothing is spent, if less than `cost` has been saved.
  bool Spend(int64_t cost);

 private:
  static constexpr double kMostSaved = 4e6;

  double saved_ = kMostSaved;
  std::chrono::steady_clock::time_point last_earned_ = std::chrono::steady_clock::now();
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_WINDOW_FIGURES_H_

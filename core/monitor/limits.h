#ifndef RANKBOUND_CORE_MONITOR_LIMITS_H_
#define RANKBOUND_CORE_MONITOR_LIMITS_H_

#include <array>
#include <deque>
#include <optional>
#include <span>
#include <string_view>

#include "core/monitor/alarm.h"
#include "core/monitor/counted_row.h"

namespace rankbound {

// A floor or a ceiling on a figure other than the AUC. Derived in docs/monitor-guarantees.md.
struct FigureLimit {
  enum class Figure { kSensitivity, kSpecificity, kPrecision, kObservedOverExpected };
  static constexpr std::array<std::string_view, 4> kIds = {"sensitivity", "specificity",
                                                           "precision", "observed_over_expected"};

  std::string_view id() const { return kIds[static_cast<size_t>(figure)]; }

  Figure figure = Figure::kSensitivity;
  double value = 0;  // Above 0 and, for a share, below 1.
  bool is_ceiling = false;
};

// What one window shows about a limit. The figure is part / whole.
struct LimitSums {
  using Logs = std::array<double, FallEvidence::kStakes>;

  double part = 0;
  double whole = 0;
  // While the true figure is within the limit, the exponential of each has a mean of at most 1.
  Logs as_it_is = {};
  Logs at_least = {};  // However the unlabelled rows turn out.
};

LimitSums SumsAgainst(const FigureLimit& limit, std::span<const CountedRow> rows,
                      const StreamTerms& terms);

// The alarm on one limit, and the figure's recent value. It is given whole windows in order of
// time.
class LimitWatch {
 public:
  LimitWatch(const FigureLimit& limit, Alarm past, bool awaits_recovery)
      : limit_(limit), alarm_(past), awaits_recovery_(awaits_recovery) {
    alarm_.level = 1;
  }

  // `money` is the number of positives of the window before. With `is_uncertain`, the missing
  // labels may be anything.
  void Judge(const Alarm::Window& window, const LimitSums& sums, bool is_uncertain, double money,
             double budget);
  // For a window that is fit to show the figure.
  void AddToRecent(const LimitSums& sums);
  void Restart();

  const Alarm& alarm() const { return alarm_; }
  std::optional<double> recent() const;
  // From the restart of a fired alarm until the recent value is back within the limit.
  bool awaits_recovery() const { return awaits_recovery_; }

 private:
  FigureLimit limit_;
  Alarm alarm_;
  bool awaits_recovery_;
  std::deque<std::array<double, 2>> recent_;
  double part_ = 0;
  double whole_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_LIMITS_H_

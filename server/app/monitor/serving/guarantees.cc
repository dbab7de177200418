#include "server/app/monitor/serving/guarantees.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/assumptions.h"
#include "core/base/rounding.h"
#include "core/monitor/window_bets.h"
#include "server/app/monitor/rules.h"
#include "server/report/monitor_phrases.h"

namespace rankbound::server {
namespace {

constexpr Assumption kWindowOfSubjects = {
    "window-of-subjects",
    "Within a window, and given the earlier ones, the subjects of each class are independent draws "
    "from one distribution. Each counts by one of its rows, drawn at random, and one that was "
    "positive sits out the next windows, as a rule for three days. The AUC meant is that of the "
    "rows that count. If the same subjects return in every window, it is theirs and not that of "
    "new subjects, and the guarantee is not proved."};
constexpr Assumption kWeightedLabelling = {
    "weighted-labelling",
    "Each row was sent, and got its label by the end of the wait, independently of the others. "
    "Within a class, the weights undo any way in which the chance of that depends on the score."};
constexpr Assumption kHeaviestSeen = {
    "heaviest-weight-seen",
    "No row could have weighed more than the heaviest so far. The rows cannot show that, so this "
    "is no guarantee until `max_weight` is stated."};
constexpr Assumption kLabelsIgnoreClass = {
    "labels-ignore-class",
    "For a limit on the precision or the calibration, whether a row gets its label must not depend "
    "on its class either, unless the weights undo that."};
constexpr Assumption kUnlabelledAreNegative = {
    "unlabelled-are-negative",
    "A row that has no label at the end of the wait is negative. If some positives are never "
    "reported, the figures are about those that are."};
constexpr Assumption kReferenceAsGiven = {
    "reference-as-given",
    "For a shift, the reference's shares are taken as given numbers, and a window's rows or "
    "subjects as independent. A shift is false only if no share's odds have moved by more than "
    "`shift_size`."};
constexpr Assumption kFloorFromStream = {
    "floor-from-stream",
    "The floor comes from the first windows. An alarm says that the AUC is below that floor, which "
    "a season or a weekly cycle can bring about in a model that has not changed."};

bool NeedsBothClassesAlike(const v1::LimitReading& limit) {
  return limit.figure() == "precision" || limit.figure() == "observed_over_expected";
}

void AssumeWeights(const v1::Monitor& monitor, Guarantee& guarantee) {
  guarantee.Replace(assumption::kNeutralLabelling, kWeightedLabelling);
  if (LacksWeightCap(monitor)) {
    guarantee.kind = GuaranteeKind::kApproximate;
    guarantee.Assume({kHeaviestSeen});
    return;
  }
  const WeightCaps caps = WeightCaps::Of(monitor.settings());
  guarantee.Assume({{assumption::kWeightCapId,
                     fmt::format("No positive row can weigh more than {} and no other row more "
                                 "than {}, as was stated.",
                                 Brief(caps.of_positives), Brief(caps.of_others))}});
}

}  // namespace

Guarantee MonitorGuarantees::OfWindows(std::string_view method, bool provisional) const {
  Guarantee guarantee = FiniteSampleGuarantee(
      method, delta_, Sides::kBoth,
      {monitor_.has_subjects() ? kWindowOfSubjects : assumption::kWindowIsASample,
       assumption::kScorerFixed, assumption::kNeutralLabelling, assumption::kWindowsAreWhole});
  if (monitor_.has_weights()) AssumeWeights(monitor_, guarantee);
  if (monitor_.settings().unlabelled_as_negative()) guarantee.Assume({kUnlabelledAreNegative});
  if (provisional) guarantee.Assume({assumption::kProvisionalWindows});
  return guarantee;
}

// With a window that is not final, it promises one look only.
Guarantee MonitorGuarantees::OfRunningMean(std::string_view method, bool provisional) const {
  Guarantee guarantee = OfWindows(method, provisional);
  if (!provisional && !LacksWeightCap(monitor_)) guarantee.kind = GuaranteeKind::kAnytime;
  guarantee.Assume({assumption::kMeanOfWindows});
  return guarantee;
}

Guarantee MonitorGuarantees::OfAllTimes(bool provisional) const {
  return OfRunningMean(kWindowBandMethod, provisional);
}

Guarantee MonitorGuarantees::OfRecent(bool provisional) const {
  Guarantee guarantee = OfWindows(kWindowBandMethod, provisional);
  guarantee.Assume({assumption::kMeanOfWindows, assumption::kRecentStandsAlone});
  return guarantee;
}

Guarantee MonitorGuarantees::OfOneWindow(bool provisional) const {
  Guarantee guarantee = OfWindows("see window_method", provisional);
  guarantee.Assume({assumption::kWindowsStandAlone});
  return guarantee;
}

Guarantee MonitorGuarantees::OfLead(bool provisional) const {
  Guarantee guarantee = OfRunningMean(kWindowLeadMethod, provisional);
  guarantee.Assume({assumption::kScorersFixed, assumption::kNeutralShadowing});
  return guarantee;
}

Guarantee MonitorGuarantees::OfAlarm() const {
  Guarantee guarantee = OfWindows("", /*provisional=*/false);
  if (std::ranges::any_of(monitor_.overall().limits(), NeedsBothClassesAlike) &&
      !monitor_.settings().unlabelled_as_negative()) {
    guarantee.Assume({kLabelsIgnoreClass});
  }
  if (monitor_.settings().shift_size() > 0) guarantee.Assume({kReferenceAsGiven});
  if (monitor_.settings().floor_from_stream()) guarantee.Assume({kFloorFromStream});
  return guarantee;
}

}  // namespace rankbound::server

#ifndef RANKBOUND_CORE_SEQUENTIAL_INTERNAL_WINDOW_ASSUMPTIONS_H_
#define RANKBOUND_CORE_SEQUENTIAL_INTERNAL_WINDOW_ASSUMPTIONS_H_

#include "core/base/assumptions.h"

// What the guarantees of a monitor assume, besides those of core/base/assumptions.h.
namespace rankbound::assumption {

inline constexpr Assumption kWindowIsASample = {
    "window-is-a-sample",
    "Given the earlier windows, the rows of each class in a window are independent draws from one "
    "distribution. That distribution may follow a daily cycle, and may change between windows."};
inline constexpr Assumption kNeutralLabelling = {
    "neutral-labelling",
    "Within a class, whether a row gets its label by the end of the wait does not depend on its "
    "score. How soon it gets it may."};
inline constexpr Assumption kWindowsAreWhole = {
    "windows-are-whole",
    "The promise is about windows that have all their scores and correct labels. What is shown "
    "before a window's last scores or corrections arrive is revised when they do."};
inline constexpr Assumption kNeutralCalls = {
    "neutral-calls",
    "An alarm from a window that is still open counts within the budget only if the rows that have "
    "arrived were not chosen by their scores. Rows without times must not be sorted into calls."};
inline constexpr Assumption kMeanOfWindows = {
    "mean-of-windows",
    "The AUC meant is the mean of the windows' true AUCs, each weighted by the number of rows in "
    "its rarer class. It need not be constant."};
inline constexpr Assumption kProvisionalWindows = {
    "provisional-windows",
    "Some windows are not final. With them the interval is good for one look, and only if the rows "
    "and labels that have arrived so far were not chosen by their scores."};
inline constexpr Assumption kRecentStandsAlone = {
    "recent-stands-alone",
    "The recent interval is about other windows at each look, so among many looks some will miss."};
inline constexpr Assumption kNeutralShadowing = {
    "neutral-shadowing",
    "The lead is about the rows that both scorers have scored. Each challenger's interval stands "
    "alone."};

}  // namespace rankbound::assumption

#endif  // RANKBOUND_CORE_SEQUENTIAL_INTERNAL_WINDOW_ASSUMPTIONS_H_

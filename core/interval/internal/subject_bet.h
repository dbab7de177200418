#ifndef RANKBOUND_CORE_INTERVAL_INTERNAL_SUBJECT_BET_H_
#define RANKBOUND_CORE_INTERVAL_INTERNAL_SUBJECT_BET_H_

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/base/delta.h"
#include "core/base/work.h"
#include "core/interval/internal/outcome_table.h"

namespace rankbound {

// One half of the subjects. Entries come from the lowest score up, and their units number this
// half's subjects. A subject's weights add up to 1.
struct SubjectHalf {
  std::vector<OutcomeTable::Entry> positives;
  std::vector<OutcomeTable::Entry> negatives;
  std::vector<double> copies;  // By subject: how many subjects it stands for.
};

// The subjects cut into two halves by something that is unrelated to their rows.
//
// Let subject s have the weight p_s in the positive class and q_s in the negative, and let A_st add
// up the weighted outcomes of s's positives against t's negatives. For s in one half and t in the
// other, the true AUC is the g at which
//
//   h(s, t) = A_st + A_ts - g (p_s q_t + p_t q_s)
//
// has mean 0. Immutable.
class SubjectCut {
 public:
  // `first` stands for no more subjects than `second`.
  SubjectCut(const SubjectHalf& first, const SubjectHalf& second);

  // LogScaledProduct of the factors 1 + lambda h, for 0 < lambda < 1 / g. When `mirrored`, the
  // outcomes and g are those of one minus the AUC. `scales` starts empty.
  double LogWealth(double g, double lambda, bool mirrored, std::vector<double>& scales,
                   double hopeless) const;

  double subject_count() const;

 private:
  struct Masses {
    explicit Masses(const SubjectHalf& half);

    std::vector<double> positive;  // p, by subject. q is 1 - p.
    std::vector<double> copies;
  };

  Masses rows_;
  Masses columns_;
  OutcomeTable wins_as_positive_;    // A_st.
  OutcomeTable losses_as_negative_;  // p_t q_s - A_ts.
};

// The largest AUC, or one minus it when `mirrored`, that is ruled out by the mean wealth of several
// bets on several cuts of the same subjects. `estimate` is the sample's value, where the search
// starts. Derived in docs/intervals.md, under "Subjects". Meaningless once `work` has stopped.
double SubjectBetLowerEnd(std::span<const SubjectCut> cuts, double estimate, bool mirrored,
                          Delta delta, Work& work);

// What the search keeps for each subject of each cut, at most: the scales of every bet.
size_t SubjectBetBytesPerSubject(double subjects, Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_INTERNAL_SUBJECT_BET_H_

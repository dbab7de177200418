#include "server/app/evaluation/contest.h"

#include <algorithm>
#include <numeric>

#include "core/base/status.h"

namespace rankbound::server {

Contest::Contest(std::vector<Entry> entries, Difference difference, Delta delta)
    : entries_(std::move(entries)),
      difference_(std::move(difference)),
      delta_(delta),
      ranking_(entries_.size()) {
  std::iota(ranking_.begin(), ranking_.end(), 0);
  std::stable_sort(ranking_.begin(), ranking_.end(), [this](int x, int y) {
    return entries_[x].figure.value > entries_[y].figure.value;
  });
  if (entries_.size() > 2) {
    a_ = ranking_[0];
    b_ = ranking_[1];
  }
}

SharedDelta Contest::among_pairs() const {
  const auto count = static_cast<double>(entries_.size());
  return {delta_, count * (count - 1) / 2, "pairs of scorers"};
}

SharedDelta Contest::among_scorers() const {
  return {delta_, static_cast<double>(entries_.size()), "scorers"};
}

absl::StatusOr<v1::Figure> Contest::AssessPair(const Question& question) const {
  RB_ASSIGN_OR_RETURN(const Figure difference, difference_(a_, b_, among_pairs().each()));
  return Assess(difference, question);
}

absl::StatusOr<std::vector<v1::RankedScorer>> Contest::AssessScorers(const v1::Figure& pair) const {
  std::vector<v1::RankedScorer> scorers;
  for (const int index : ranking_) {
    v1::RankedScorer& scorer = scorers.emplace_back();
    scorer.set_name(entries_[index].name);
    RB_ASSIGN_OR_RETURN(*scorer.mutable_figure(),
                        Assess(entries_[index].figure, {among_scorers()}));
    if (index == ranking_[0] || !pair.has_guaranteed()) continue;
    RB_ASSIGN_OR_RETURN(*scorer.mutable_behind_best(), BehindBest(index, pair.guaranteed()));
  }
  return scorers;
}

absl::StatusOr<v1::Bound> Contest::BehindBest(int index, const v1::Bound& a_less_b) const {
  if (index == b_) return a_less_b;
  if (index == a_) {
    v1::Bound mirrored = a_less_b;
    mirrored.set_lower(-a_less_b.upper());
    mirrored.set_upper(-a_less_b.lower());
    return mirrored;
  }
  RB_ASSIGN_OR_RETURN(Figure difference, difference_(a_, index, among_pairs().each()));
  difference.approximate = nullptr;  // It would cost a pass over the rows, and is not reported.
  RB_ASSIGN_OR_RETURN(const v1::Figure assessed, Assess(difference, {among_pairs()}));
  return assessed.guaranteed();
}

}  // namespace rankbound::server

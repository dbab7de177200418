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
    const double lead = entries_[x].figure.value - entries_[y].figure.value;
    return entries_[x].figure.less_is_better ? lead < 0 : lead > 0;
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
  v1::Bound lead = a_less_b;
  if (index != a_ && index != b_) {
    RB_ASSIGN_OR_RETURN(Figure difference, difference_(a_, index, among_pairs().each()));
    difference.approximate = nullptr;  // It would cost a pass over the rows, and is not reported.
    RB_ASSIGN_OR_RETURN(const v1::Figure assessed, Assess(difference, {among_pairs()}));
    lead = assessed.guaranteed();
  }
  if ((index == a_) == entries_[index].figure.less_is_better) return lead;
  const double lower = -lead.upper();
  lead.set_upper(-lead.lower());
  lead.set_lower(lower);
  return lead;
}

}  // namespace rankbound::server

#include "core/figure/ranking.h"

#include <algorithm>
#include <numeric>

#include "core/base/status.h"

namespace rankbound {

Ranking::Ranking(std::vector<Figure> figures, Difference difference, Delta delta)
    : figures_(std::move(figures)),
      difference_(std::move(difference)),
      delta_(delta),
      order_(figures_.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::stable_sort(order_.begin(), order_.end(), [this](int x, int y) {
    const double lead = figures_[x].value - figures_[y].value;
    return figures_[x].less_is_better ? lead < 0 : lead > 0;
  });
}

absl::StatusOr<Ranking> Ranking::Of(std::vector<Figure> figures, Difference difference,
                                    Delta delta) {
  Ranking ranking(std::move(figures), std::move(difference), delta);
  RB_ASSIGN_OR_RETURN(Figure pair,
                      ranking.difference_(ranking.a(), ranking.b(), ranking.among_pairs().each()));
  ranking.pair_ = Remembering(std::move(pair));
  return ranking;
}

SharedDelta Ranking::among_pairs() const {
  const auto count = static_cast<double>(figures_.size());
  return {delta_, count * (count - 1) / 2, "pairs of scorers"};
}

SharedDelta Ranking::among_scorers() const {
  return {delta_, static_cast<double>(figures_.size()), "scorers"};
}

absl::StatusOr<Bound> Ranking::BehindBest(int scorer) const {
  const Delta each = among_pairs().each();
  RB_ASSIGN_OR_RETURN(const Figure lead,
                      scorer == a() || scorer == b() ? pair_ : difference_(a(), scorer, each));
  RB_ASSIGN_OR_RETURN(Bound bound, lead.guaranteed(each, Sides::kBoth));
  if ((scorer == a()) != figures_[scorer].less_is_better)
    bound.interval = {-bound.interval.upper, -bound.interval.lower};
  return among_pairs().Restate(std::move(bound));
}

}  // namespace rankbound

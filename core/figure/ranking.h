#ifndef RANKBOUND_CORE_FIGURE_RANKING_H_
#define RANKBOUND_CORE_FIGURE_RANKING_H_

#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/figure/figure.h"
#include "core/figure/question.h"

namespace rankbound {

// Ranks scorers by any one figure, with bounds that allow for the ranking.
class Ranking {
 public:
  // Scorer `a`'s figure less scorer `b`'s, to be bounded at the given delta.
  using Difference = std::function<absl::StatusOr<Figure>(int a, int b, Delta)>;

  // Needs two figures or more.
  static absl::StatusOr<Ranking> Of(std::vector<Figure> figures, Difference difference,
                                    Delta delta);

  const Figure& figure(int scorer) const { return figures_[scorer]; }
  // The scorers from the best down.
  const std::vector<int>& order() const { return order_; }
  // The pair that the answer is about: of two scorers, as they were given; of more, the best two.
  int a() const { return order_.size() > 2 ? order_[0] : 0; }
  int b() const { return order_.size() > 2 ? order_[1] : 1; }
  // A's figure less B's, to be asked about with among_pairs().
  const Figure& pair() const { return pair_; }

  // Since the pair is picked by its figures, every pair pays.
  SharedDelta among_pairs() const;
  SharedDelta among_scorers() const;

  // How much worse than the first of order() another scorer is. The pair must have a guarantee.
  absl::StatusOr<Bound> BehindBest(int scorer) const;

 private:
  Ranking(std::vector<Figure> figures, Difference difference, Delta delta);

  std::vector<Figure> figures_;
  Difference difference_;
  Delta delta_;
  std::vector<int> order_;
  Figure pair_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_RANKING_H_

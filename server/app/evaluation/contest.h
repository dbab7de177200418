#ifndef RANKBOUND_SERVER_APP_EVALUATION_CONTEST_H_
#define RANKBOUND_SERVER_APP_EVALUATION_CONTEST_H_

#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "server/app/evaluation/figure_message.h"

namespace rankbound::server {

// Ranks scorers by any one figure, with bounds that allow for the ranking.
class Contest {
 public:
  struct Entry {
    std::string name;
    Figure figure;
  };
  // Scorer `a`'s figure less scorer `b`'s, to be bounded at the given delta.
  using Difference = std::function<absl::StatusOr<Figure>(int a, int b, Delta)>;

  // Needs two entries or more.
  Contest(std::vector<Entry> entries, Difference difference, Delta delta);

  // The entries from the best down.
  const std::vector<int>& ranking() const { return ranking_; }
  // The pair that the answer is about: of two entries, as they were given; of more, the best two.
  int a() const { return a_; }
  int b() const { return b_; }

  // For statements about pairs. Since the pair is picked by its figures, every pair pays.
  SharedDelta among_pairs() const;
  // For statements about each scorer.
  SharedDelta among_scorers() const;

  // The difference between a() and b(). The question's delta is among_pairs().
  absl::StatusOr<v1::Figure> AssessPair(const Question& question) const;
  // In the order of ranking(). `pair` is the result of AssessPair.
  absl::StatusOr<std::vector<v1::RankedScorer>> AssessScorers(const v1::Figure& pair) const;

 private:
  absl::StatusOr<v1::Bound> BehindBest(int index, const v1::Bound& a_less_b) const;

  std::vector<Entry> entries_;
  Difference difference_;
  Delta delta_;
  std::vector<int> ranking_;
  int a_ = 0;
  int b_ = 1;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_CONTEST_H_

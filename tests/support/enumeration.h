#ifndef RANKBOUND_TESTS_SUPPORT_ENUMERATION_H_
#define RANKBOUND_TESTS_SUPPORT_ENUMERATION_H_

#include <functional>
#include <span>
#include <vector>

namespace rankbound {

// How many draws fell on each kind of row, or the chance of each kind.
using KindCounts = std::span<const int>;
using KindChances = std::span<const double>;

// Two independent samples, such as the positives and the negatives, each from a few kinds of rows.
struct FinitePopulations {
  struct Side {
    int kinds = 2;
    int draws = 0;
  };

  Side first;
  Side second;
  // The true value, if the kinds have these chances.
  std::function<double(KindChances first, KindChances second)> truth;
  bool sides_share_their_chances = false;
};

// Lists every sample and its lower bound, and then tunes the kinds' chances against the bound.
class ExactMisses {
 public:
  ExactMisses(FinitePopulations populations,
              const std::function<double(KindCounts first, KindCounts second)>& lower_bound);

  // The largest chance found that the bound is above the truth. With `narrowing` below 1, the bound
  // is first moved towards the sample's own value, so that only that share of the gap is left.
  double Worst(double narrowing = 1) const;

 private:
  using Samples = std::vector<std::vector<int>>;

  double MissAt(std::vector<double> log_weights, std::span<const double> bounds) const;

  FinitePopulations populations_;
  Samples first_;
  Samples second_;
  std::vector<double> bounds_;  // By first sample, then by second.
  std::vector<double> estimates_;
};

// A pair's outcome: 1, 1/2 or 0.
inline double PairOutcome(double positive, double negative) {
  return positive > negative ? 1 : positive == negative ? 0.5 : 0;
}

// The mean of value(i, j) when kind i of the first side meets kind j of the second.
double MeanOverKinds(KindChances first, KindChances second,
                     const std::function<double(int, int)>& value);

}  // namespace rankbound

#endif  // RANKBOUND_TESTS_SUPPORT_ENUMERATION_H_

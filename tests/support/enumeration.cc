#include "tests/support/enumeration.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/parallel.h"
#include "core/base/random.h"

namespace rankbound {
namespace {

std::vector<std::vector<int>> EverySample(FinitePopulations::Side side) {
  if (side.kinds == 1) return {{side.draws}};
  std::vector<std::vector<int>> samples;
  for (int last = 0; last <= side.draws; ++last) {
    for (std::vector<int>& sample : EverySample({side.kinds - 1, side.draws - last})) {
      sample.push_back(last);
      samples.push_back(std::move(sample));
    }
  }
  return samples;
}

template <typename Numbers>
std::vector<double> SharesOf(const Numbers& numbers) {
  const double total = std::accumulate(numbers.begin(), numbers.end(), 0.0);
  std::vector<double> shares;
  for (const double number : numbers) shares.push_back(number / total);
  return shares;
}

std::vector<double> MultinomialChances(const std::vector<std::vector<int>>& samples,
                                       KindChances chances) {
  if (chances.size() == 1) return {1};
  const int draws = std::reduce(samples[0].begin(), samples[0].end());
  std::vector<double> log_factorials = {0};
  for (int count = 1; count <= draws; ++count) {
    log_factorials.push_back(log_factorials.back() + std::log(count));
  }
  std::vector<double> log_chances;
  for (const double chance : chances) log_chances.push_back(std::log(chance));
  std::vector<double> result;
  for (const std::vector<int>& sample : samples) {
    double log_chance = log_factorials[draws];
    for (size_t kind = 0; kind < sample.size(); ++kind) {
      log_chance += sample[kind] * log_chances[kind] - log_factorials[sample[kind]];
    }
    result.push_back(log_chance < -35 ? 0 : std::exp(log_chance));
  }
  return result;
}

}  // namespace

ExactMisses::ExactMisses(FinitePopulations populations,
                         const std::function<double(KindCounts, KindCounts)>& lower_bound)
    : populations_(std::move(populations)),
      first_(EverySample(populations_.first)),
      second_(EverySample(populations_.second)),
      bounds_(first_.size() * second_.size()),
      estimates_(bounds_.size()) {
  ParallelFor(bounds_.size(), [&](size_t index) {
    const std::vector<int>& first = first_[index / second_.size()];
    const std::vector<int>& second = second_[index % second_.size()];
    bounds_[index] = lower_bound(first, second);
    const bool shared = populations_.sides_share_their_chances;
    std::vector<int> pooled = first;
    for (size_t kind = 0; shared && kind < pooled.size(); ++kind) pooled[kind] += second[kind];
    estimates_[index] = populations_.truth(SharesOf(pooled), SharesOf(shared ? pooled : second));
  });
}

double ExactMisses::MissAt(std::vector<double> log_weights, std::span<const double> bounds) const {
  for (double& weight : log_weights) weight = std::exp(std::clamp(weight, -25.0, 25.0));
  const std::span<const double> weights = log_weights;
  const std::vector<double> first = SharesOf(weights.first(populations_.first.kinds));
  const std::vector<double> second = populations_.sides_share_their_chances
                                         ? first
                                         : SharesOf(weights.subspan(populations_.first.kinds));
  const double truth = populations_.truth(first, second);
  const std::vector<double> of_first = MultinomialChances(first_, first);
  const std::vector<double> of_second = MultinomialChances(second_, second);
  double miss = 0;
  for (size_t row = 0; row < first_.size(); ++row) {
    if (of_first[row] == 0) continue;
    for (size_t column = 0; column < second_.size(); ++column) {
      // Written so that NaN counts as a miss.
      if (!(bounds[row * second_.size() + column] <= truth + 1e-13)) {
        miss += of_first[row] * of_second[column];
      }
    }
  }
  return miss;
}

// The chance of a miss jumps wherever the truth crosses a sample's bound, and is largest just short
// of a jump. Random steps that shrink, from many starts, climb to those edges.
double ExactMisses::Worst(double narrowing) const {
  std::vector<double> bounds = bounds_;
  for (size_t index = 0; index < bounds.size(); ++index) {
    bounds[index] += (1 - narrowing) * (estimates_[index] - bounds[index]);
  }
  std::vector<double> worst(16);
  ParallelFor(worst.size(), [&](size_t start) {
    Random random(/*seed=*/7, start);
    std::vector<double> best(populations_.first.kinds + populations_.second.kinds);
    for (int step = 0; step < 150; ++step) {
      std::vector<double> tried = best;
      const double reach = 3 * std::pow(0.97, step) * random.Uniform();
      for (double& weight : tried) {
        weight = step < 10 ? 3 * random.Normal() : weight + reach * random.Normal();
      }
      if (const double miss = MissAt(tried, bounds); miss >= worst[start]) {
        worst[start] = miss;
        best = tried;
      }
    }
  });
  return *std::max_element(worst.begin(), worst.end());
}

double MeanOverKinds(KindChances first, KindChances second,
                     const std::function<double(int, int)>& value) {
  double mean = 0;
  for (int i = 0; i < std::ssize(first); ++i) {
    for (int j = 0; j < std::ssize(second); ++j) mean += first[i] * second[j] * value(i, j);
  }
  return mean;
}

}  // namespace rankbound

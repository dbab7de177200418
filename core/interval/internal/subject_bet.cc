#include "core/interval/internal/subject_bet.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/internal/crossing.h"
#include "core/base/internal/log_sum.h"
#include "core/base/parallel.h"
#include "core/interval/internal/scaled_product.h"
#include "core/interval/matching.h"

namespace rankbound {
namespace {

// Bets of doubling size. The first is ideal when the classes are equal and each subject has one
// row; rarer classes and more rows call for larger ones. They depend on the number of subjects and
// not on their classes, whose mix is part of what is random.
class SubjectStakes {
 public:
  SubjectStakes(double subjects, Delta delta)
      : scale_(std::sqrt(8 * -std::log(delta.value() * kFirstShare) / subjects)) {
    while (Ideal(count_ - 1, 0.5) < 3) ++count_;
  }

  int count() const { return count_; }

  // Of the starting wealth. The last bet takes what is left.
  double Share(int bet) const {
    return std::pow(1 - kFirstShare, bet) * (bet + 1 < count_ ? kFirstShare : 1);
  }

  // lambda = (l^-4 + (g / 0.97)^4)^(-1/4), the ideal size l bent to stay below 1 / g. lambda g
  // rises with g and lambda (1 - g) falls, so every factor falls with g.
  double Lambda(int bet, double g) const {
    return std::pow(std::pow(Ideal(bet, g), -4) + std::pow(g / 0.97, 4), -0.25);
  }

 private:
  static constexpr double kFirstShare = 0.4;

  double Ideal(int bet, double g) const {
    return std::ldexp(scale_, bet) / std::sqrt(GuessedSpread(g));
  }

  double scale_;
  int count_ = 1;
};

// out[s] += sum over t of (own_positive p_s q_t + own_negative q_s p_t) in[t].
void AddPairCounts(double own_positive, double own_negative, std::span<const double> own_masses,
                   std::span<const double> other_masses, std::span<const double> in,
                   std::span<double> out) {
  double positives = 0;
  double negatives = 0;
  for (size_t subject = 0; subject < in.size(); ++subject) {
    positives += other_masses[subject] * in[subject];
    negatives += (1 - other_masses[subject]) * in[subject];
  }
  for (size_t subject = 0; subject < out.size(); ++subject) {
    const double p = own_masses[subject];
    out[subject] += own_positive * p * negatives + own_negative * (1 - p) * positives;
  }
}

}  // namespace

SubjectCut::Masses::Masses(const SubjectHalf& half)
    : positive(half.copies.size()), copies(half.copies) {
  for (const OutcomeTable::Entry& entry : half.positives) positive[entry.unit] += entry.weight;
}

SubjectCut::SubjectCut(const SubjectHalf& first, const SubjectHalf& second)
    : rows_(first),
      columns_(second),
      wins_as_positive_(first.positives, second.negatives),
      losses_as_negative_(first.negatives, second.positives) {}

double SubjectCut::subject_count() const {
  return std::reduce(rows_.copies.begin(), rows_.copies.end()) +
         std::reduce(columns_.copies.begin(), columns_.copies.end());
}

// With L_st = p_t q_s - A_ts, h is A_st - L_st - g p_s q_t + (1 - g) q_s p_t. Its mirror image for
// g is -h for 1 - g.
double SubjectCut::LogWealth(double g, double lambda, bool mirrored, std::vector<double>& scales,
                             double hopeless) const {
  const double stake = mirrored ? -lambda : lambda;
  const double auc = mirrored ? 1 - g : g;
  const double row_positive = -stake * auc;
  const double row_negative = stake * (1 - auc);
  std::vector<double> scratch;
  const auto add_gains = [&](std::span<const double> in, std::span<double> out) {
    wins_as_positive_.AddProduct(stake, in, out, scratch);
    losses_as_negative_.AddProduct(-stake, in, out, scratch);
    AddPairCounts(row_positive, row_negative, rows_.positive, columns_.positive, in, out);
  };
  const auto add_transposed_gains = [&](std::span<const double> in, std::span<double> out) {
    wins_as_positive_.AddTransposedProduct(stake, in, out, scratch);
    losses_as_negative_.AddTransposedProduct(-stake, in, out, scratch);
    AddPairCounts(row_negative, row_positive, columns_.positive, rows_.positive, in, out);
  };
  scales.resize(columns_.copies.size(), 1);
  return LogScaledProduct(
      {rows_.copies, columns_.copies, 1 - lambda * g, add_gains, add_transposed_gains}, scales,
      hopeless);
}

double SubjectBetLowerEnd(std::span<const SubjectCut> cuts, double estimate, bool mirrored,
                          Delta delta, Work& work) {
  const double subjects = cuts.front().subject_count();
  const SubjectStakes stakes(subjects, delta);
  const double goal = -std::log(delta.value());
  std::vector<std::vector<double>> scales(cuts.size() * stakes.count());
  // Leaving out a bet only lowers the wealth. This far below the goal it would add nothing.
  const double hopeless = goal - 12;
  const auto excess = [&](double g) {
    std::vector<double> logs(scales.size(), -HUGE_VAL);
    ParallelFor(logs.size(), [&](size_t run) {
      if (!work.Check().ok()) return;
      const int bet = static_cast<int>(run / cuts.size());
      logs[run] = std::log(stakes.Share(bet) / cuts.size()) +
                  cuts[run % cuts.size()].LogWealth(g, stakes.Lambda(bet, g), mirrored, scales[run],
                                                    hopeless);
    });
    return std::max(LogSumExp(logs), hopeless) - goal;
  };

  // The wealth falls with g, so one value that is ruled out takes all smaller ones with it.
  constexpr double kLeastTried = 1e-4;
  Probe in{std::min(estimate, 1 - 1e-12), hopeless - goal};
  for (double step = 1 / std::sqrt(subjects); in.at > kLeastTried && work.Check().ok(); step *= 2) {
    const double g = std::max(in.at - step, in.at / 3);
    const Probe next{g, excess(g)};
    if (next.excess >= 0) return LastWithExcess(next, in, excess, 1e-4 * (in.at - g));
    in = next;
  }
  return 0;
}

size_t SubjectBetBytesPerSubject(double subjects, Delta delta) {
  return SubjectStakes(subjects, delta).count() * sizeof(double) +
         ThreadCount() * kScalingBytesPerLine;
}

}  // namespace rankbound

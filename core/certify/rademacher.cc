#include "core/certify/rademacher.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/base/status.h"
#include "core/certify/margin_bound.h"
#include "core/certify/split.h"
#include "core/certify/streams.h"
#include "core/interval/guaranteed.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

constexpr size_t kDrawsPerWord = 64;
constexpr double kSignSamplingShare = 0.1;

// One number for each of 64 draws of signs.
using PerDraw = std::array<double, kDrawsPerWord>;

void AddSigned(uint64_t signs, double value, PerDraw& sums) {
  const double choices[2] = {-value, value};
  for (size_t draw = 0; draw < kDrawsPerWord; ++draw) sums[draw] += choices[signs >> draw & 1];
}

// A column's rows from the lowest value up, in groups of equal values.
//
// Write Q for a pair's loss less 1/2, with 1/2 for a tie. Equation 4 is then twice the mean, over
// the signs, of the largest sum of sign * (the row's mean Q) / (its class's size).
class SortedColumn {
 public:
  SortedColumn(const Column& column, const RowSet& set)
      : n_(set.positive_count), m_(set.negative_count()) {
    std::vector<double> values;
    for (const uint32_t row : set.rows) {
      values.push_back(std::isnan(column.numbers[row]) ? -HUGE_VAL : column.numbers[row]);
    }
    order_ = AscendingOrder(values);
    for (size_t place = 0; place < order_.size(); ++place) {
      const double value = values[order_[place]];
      if (groups_.empty() || groups_.back().value != value)
        groups_.push_back({value, place, place});
      ++groups_.back().end;
      (IsPositive(place) ? groups_.back().positives : groups_.back().negatives) +=
          1 / (IsPositive(place) ? n_ : m_);
    }
  }

  ClassMember Best(ScorerClass scorers) const {
    ClassMember best{.auc = scorers == ScorerClass::kStumps ? -1.0 : 0.0};
    double positives = 0;
    double negatives = 0;
    for (const Group& group : groups_) {
      positives += group.positives;
      negatives += group.negatives;
      if (scorers == ScorerClass::kColumns) {
        best.auc += group.positives * (negatives - group.negatives / 2);
      } else if (const double auc = 0.5 + std::abs(negatives - positives) / 2; auc > best.auc) {
        best = {.threshold = group.value, .rising = negatives >= positives, .auc = auc};
      }
    }
    best.auc = std::min(best.auc, 1.0);
    return best;
  }

  PerDraw SumsAsScorer(std::span<const uint64_t> signs) const {
    PerDraw sums{};
    double positives = 0;
    double negatives = 0;
    for (const Group& group : groups_) {
      const double of_positive = (0.5 - negatives - group.negatives / 2) / n_;
      const double of_negative = (positives + group.positives / 2 - 0.5) / m_;
      for (size_t place = group.begin; place < group.end; ++place) {
        AddSigned(signs[order_[place]], IsPositive(place) ? of_positive : of_negative, sums);
      }
      positives += group.positives;
      negatives += group.negatives;
    }
    return sums;
  }

  // For the stump h = 1 at or below a threshold, Q = (h(negative) - h(positive)) / 2. Its mirror
  // image has -Q.
  PerDraw LargestSumsOverStumps(std::span<const uint64_t> signs) const {
    PerDraw mean_signs[2] = {};
    for (size_t row = 0; row < signs.size(); ++row) {
      AddSigned(signs[row], 1 / (row < n_ ? n_ : m_), mean_signs[row >= n_]);
    }
    PerDraw below{};
    PerDraw largest{};
    double positives = 0;
    double negatives = 0;
    for (const Group& group : groups_) {
      for (size_t place = group.begin; place < group.end; ++place) {
        AddSigned(signs[order_[place]], IsPositive(place) ? -1 / n_ : 1 / m_, below);
      }
      positives += group.positives;
      negatives += group.negatives;
      for (size_t draw = 0; draw < kDrawsPerWord; ++draw) {
        const double sum =
            below[draw] + mean_signs[0][draw] * negatives - mean_signs[1][draw] * positives;
        largest[draw] = std::max(largest[draw], std::abs(sum) / 2);
      }
    }
    return largest;
  }

 private:
  struct Group {
    double value;
    size_t begin;
    size_t end;
    // Shares of each class.
    double positives = 0;
    double negatives = 0;
  };

  bool IsPositive(size_t place) const { return order_[place] < n_; }

  double n_;
  double m_;
  std::vector<uint32_t> order_;
  std::vector<Group> groups_;
};

AucBound BoundOfClass(ScorerClass scorers, const RowSet& set, double auc,
                      std::span<const PerDraw> suprema, Delta delta) {
  const double draws = suprema.size() * kDrawsPerWord;
  double average = 0;
  for (const PerDraw& some : suprema) average += 2 * std::accumulate(some.begin(), some.end(), 0.0);
  average /= draws;
  const double n = set.positive_count;
  const double m = set.negative_count();
  const Delta for_rows = delta.Share(1 - kSignSamplingShare);
  const double for_signs = delta.value() - for_rows.value();
  const double sampling = std::sqrt(2 * (1 / n + 1 / m) * -std::log(for_signs) / draws);
  const double confidence = ConfidenceTerm(n, m, for_rows);
  const double error = 1 - auc + average + sampling + confidence;
  const bool stumps = scorers == ScorerClass::kStumps;
  AucBound bound{.guarantee = UniformGuarantee(stumps ? kStumpsMethod : kFiniteSetMethod, delta),
                 .auc_lower_bound = 1 - error,
                 .terms = {{"empirical_loss", 1 - auc},
                           {"rademacher_average", average},
                           {"sampling_deviation", sampling},
                           {"confidence", confidence},
                           {"error_bound", error},
                           {"sign_draws", draws}},
                 .delta_spent = {{"uniform_deviation", for_rows.value() / 2},
                                 {"rademacher_estimate", for_rows.value() / 2},
                                 {"sign_sampling", for_signs}}};
  bound.guarantee.assumptions = {
      kIndependentRows,
      stumps ? "The columns were fixed before these rows were seen. The bound covers one stump, "
               "not a sum of stumps."
             : "The list of scorers, and each of them, was fixed before these rows were seen."};
  return bound;
}

}  // namespace

absl::StatusOr<ClassBound> RademacherBound(const Examples& examples, ScorerClass scorers,
                                           Delta delta, uint64_t seed, Work& work) {
  RB_ASSIGN_OR_RETURN(const Split split, SplitRows(examples, {.seed = seed}, work));
  const RowSet& set = split.counted;
  const size_t cells = set.size() * std::max<size_t>(1, examples.columns.size());
  const size_t words = std::clamp<size_t>((1 << 22) / cells, 1, 16);
  RB_RETURN_IF_ERROR(work.Reserve((8 * words + 104) * set.size(), "the Rademacher average"));
  std::vector<uint64_t> signs(words * set.size());
  Random random = StreamFor(seed, SeedUse::kRademacherSigns);
  for (uint64_t& word : signs) word = random.Next();

  ClassBound result;
  result.positive_count = set.positive_count;
  result.negative_count = set.negative_count();
  std::vector<PerDraw> suprema(words);
  for (PerDraw& some : suprema) some.fill(-HUGE_VAL);
  for (const Column& column : examples.columns) {
    if (column.type != ColumnType::kNumber) continue;
    const SortedColumn sorted(column, set);
    result.members.push_back(sorted.Best(scorers));
    result.members.back().column = column.name;
    RB_RETURN_IF_ERROR(InterruptibleRanges(words, 1, work, [&](size_t word, size_t) {
      const auto some = std::span(signs).subspan(word * set.size(), set.size());
      const PerDraw sums = scorers == ScorerClass::kStumps ? sorted.LargestSumsOverStumps(some)
                                                           : sorted.SumsAsScorer(some);
      for (size_t draw = 0; draw < kDrawsPerWord; ++draw) {
        suprema[word][draw] = std::max(suprema[word][draw], sums[draw]);
      }
    }));
  }
  if (result.members.empty()) {
    return InvalidArgument("no column beside the label holds numbers, so there is no scorer");
  }
  std::sort(result.members.begin(), result.members.end(),
            [](const ClassMember& a, const ClassMember& b) {
              return std::tie(b.auc, a.column) < std::tie(a.auc, b.column);
            });
  result.best = BoundOfClass(scorers, set, result.members.front().auc, suprema, delta);
  const double slack = result.members.front().auc - result.best.auc_lower_bound;
  for (ClassMember& member : result.members) {
    member.auc_lower_bound = std::max(0.0, member.auc - slack);
  }
  result.best.auc_lower_bound = result.members.front().auc_lower_bound;
  return result;
}

}  // namespace rankbound

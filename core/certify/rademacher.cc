#include "core/certify/rademacher.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "core/base/logarithms.h"
#include "core/base/status.h"
#include "core/certify/margin_bound.h"
#include "core/certify/repeats.h"
#include "core/certify/split.h"
#include "core/sample/sort.h"
#include "core/sample/tally.h"

namespace rankbound {
namespace {

// Write Q for a pair's loss less 1/2, with 1/2 for a tie, and give a scorer the vector a whose
// entry for a row is the row's mean Q over the size of its class. Equation 4 is twice the mean,
// over fair signs s, of the largest s . a among the scorers. For every t > 0 that is at most
//
//   (2 / t) ln(sum over the scorers of exp(t^2 |a|^2 / 2)).
class MassartBound {
 public:
  // No entry is above 1/2 over its class's size.
  MassartBound(double positives, double negatives)
      : bin_width_((1 / positives + 1 / negatives) / 4 / kBins) {}

  // Rounding a length up keeps the bound valid, and the memory constant.
  void Add(double squared_length, double scorers) {
    counts_[std::min(static_cast<size_t>(std::ceil(squared_length / bin_width_)), kBins)] +=
        scorers;
  }

  double Average() const {
    if (std::reduce(counts_.begin(), counts_.end()) <= 1) return 0;
    double best = HUGE_VAL;
    for (int step = 0; step <= 160; ++step) {
      const double t = std::exp2(step / 16.0) / std::sqrt(bin_width_ * kBins);
      std::vector<double> logs;
      for (size_t bin = 0; bin <= kBins; ++bin) {
        if (counts_[bin] > 0) logs.push_back(std::log(counts_[bin]) + t * t * bin * bin_width_ / 2);
      }
      best = std::min(best, 2 * LogSumExp(logs) / t);
    }
    return best;
  }

 private:
  static constexpr size_t kBins = 1024;

  double bin_width_;
  std::array<double, kBins + 1> counts_{};
};

// A column's values from the lowest up, with each class's share of the rows at each.
class SortedColumn {
 public:
  SortedColumn(const Column& column, const RowSet& set)
      : n_(set.positive_count), m_(set.negative_count()) {
    std::vector<double> values;
    for (const uint32_t row : set.rows) {
      values.push_back(std::isnan(column.number(row)) ? -HUGE_VAL : column.number(row));
    }
    for (const uint32_t place : AscendingOrder(values)) {
      if (groups_.empty() || groups_.back().score != values[place])
        groups_.push_back({values[place]});
      const bool positive = place < set.positive_count;
      (positive ? groups_.back().positives : groups_.back().negatives) += 1 / (positive ? n_ : m_);
    }
  }

  ClassMember Best(ScorerClass scorers) const {
    ClassMember best{.auc = scorers == ScorerClass::kStumps ? -1.0 : 0.0};
    double positives = 0;
    double negatives = 0;
    for (const ScoreGroup& group : groups_) {
      positives += group.positives;
      negatives += group.negatives;
      if (scorers == ScorerClass::kColumns) {
        best.auc += group.positives * (negatives - group.negatives / 2);
      } else if (const double auc = 0.5 + std::abs(negatives - positives) / 2; auc > best.auc) {
        best = {.threshold = group.score, .rising = negatives >= positives, .auc = auc};
      }
    }
    best.auc = std::min(best.auc, 1.0);
    return best;
  }

  double AucOf(const ClassMember& member) const {
    if (!member.threshold) return Best(ScorerClass::kColumns).auc;
    double lead = 0;
    for (const ScoreGroup& group : groups_) {
      if (group.score <= *member.threshold) lead += group.negatives - group.positives;
    }
    return 0.5 + (member.rising ? lead : -lead) / 2;
  }

  void AddTo(MassartBound& bound, ScorerClass scorers) const {
    scorers == ScorerClass::kStumps ? AddStumps(bound) : AddAsScorer(bound);
  }

  // A row's mean Q is 1/2 less its placement.
  void AddAsScorer(MassartBound& bound) const {
    double squares = 0;
    double positives = 0;
    double negatives = 0;
    for (const ScoreGroup& group : groups_) {
      squares += group.positives * std::pow(0.5 - negatives - group.negatives / 2, 2) / n_ +
                 group.negatives * std::pow(0.5 - positives - group.positives / 2, 2) / m_;
      positives += group.positives;
      negatives += group.negatives;
    }
    bound.Add(squares, 1);
  }

  // For the stump h = 1 at or below a threshold, Q = (h(negative) - h(positive)) / 2, and its
  // mirror image has -Q. p and q are the shares of positives and of negatives that have h = 1.
  void AddStumps(MassartBound& bound) const {
    const auto squares = [](double own, double other) {
      return (own * (1 - other) * (1 - other) + (1 - own) * other * other) / 4;
    };
    double p = 0;
    double q = 0;
    for (const ScoreGroup& group : groups_) {
      p = std::min(1.0, p + group.positives);
      q = std::min(1.0, q + group.negatives);
      bound.Add(squares(p, q) / n_ + squares(q, p) / m_, 2);
    }
  }

 private:
  double n_;
  double m_;
  std::vector<ScoreGroup> groups_;
};

// error <= the empirical loss + the Rademacher average + ConfidenceTerm.
AucBound BoundOfClass(ScorerClass scorers, const RowSet& set, double auc, double average,
                      Delta delta) {
  const double confidence = ConfidenceTerm(set.positive_count, set.negative_count(), delta);
  const double error = 1 - auc + average + confidence;
  const bool stumps = scorers == ScorerClass::kStumps;
  return {.guarantee = UniformGuarantee(stumps ? kStumpsMethod : kFiniteSetMethod, delta),
          .auc_lower_bound = 1 - error,
          .terms = {{"empirical_loss", 1 - auc},
                    {"rademacher_average", average},
                    {"confidence", confidence},
                    {"error_bound", error}},
          .delta_spent = {{"uniform_deviation", delta.value() / 2},
                          {"rademacher_estimate", delta.value() / 2}}};
}

// The bound is uniform, so on one row of each kind it covers the members that all rows picked.
absl::Status LowerForCopies(const Examples& examples, const RowSet& set, ScorerClass scorers,
                            Delta delta, std::vector<ClassMember>& members, Work& work) {
  RB_ASSIGN_OR_RETURN(const EqualRows equal, EqualRows::Of(examples, work));
  const RowSet once = equal.UnseenOnce(set, {});
  absl::flat_hash_map<std::string_view, const Column*> by_name;
  for (const Column& column : examples.columns) by_name[column.name] = &column;
  MassartBound average(once.positive_count, once.negative_count());
  std::vector<double> aucs;
  for (const ClassMember& member : members) {
    RB_RETURN_IF_ERROR(work.Check());
    const SortedColumn sorted(*by_name[member.column], once);
    aucs.push_back(sorted.AucOf(member));
    sorted.AddTo(average, scorers);
  }
  const double slack = 1 - BoundOfClass(scorers, once, 1, average.Average(), delta).auc_lower_bound;
  for (size_t index = 0; index < members.size(); ++index) {
    members[index].auc_lower_bound =
        std::clamp(aucs[index] - slack, 0.0, members[index].auc_lower_bound);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ClassBound> RademacherBound(const Examples& examples, ScorerClass scorers,
                                           Delta delta, const CertificatePlan& plan, Work& work) {
  RB_ASSIGN_OR_RETURN(const Split split, SplitRows(examples, {.seed = plan.seed}, work));
  const RowSet& set = split.counted;
  // A column's values, their keys and order, and groups that grow by doubling.
  constexpr size_t kBytesPerRow = 2 * sizeof(double) + sizeof(uint32_t) + 2 * sizeof(ScoreGroup);
  RB_RETURN_IF_ERROR(work.Reserve(kBytesPerRow * set.size(), "the Rademacher average"));

  ClassBound result;
  result.positive_count = set.positive_count;
  result.negative_count = set.negative_count();
  MassartBound average(set.positive_count, set.negative_count());
  for (const Column& column : examples.columns) {
    if (column.type != ColumnType::kNumber) continue;
    RB_RETURN_IF_ERROR(work.Check());
    const SortedColumn sorted(column, set);
    result.members.push_back(sorted.Best(scorers));
    result.members.back().column = column.name;
    sorted.AddTo(average, scorers);
  }
  if (result.members.empty()) {
    return InvalidArgument("no column beside the label holds numbers, so there is no scorer");
  }
  std::sort(result.members.begin(), result.members.end(),
            [](const ClassMember& a, const ClassMember& b) {
              return std::tie(b.auc, a.column) < std::tie(a.auc, b.column);
            });
  result.best = BoundOfClass(scorers, set, result.members.front().auc, average.Average(), delta);
  Guarantee& guarantee = result.best.guarantee;
  guarantee.Assume(
      {examples.subject ? assumption::kSubjects : assumption::kRows,
       scorers == ScorerClass::kStumps ? assumption::kStumpColumnsFixed : assumption::kListFixed});
  if (examples.subject) {
    guarantee.Assume(
        {plan.seed_is_drawn ? assumption::kSubjectsShareOne : assumption::kOneRowASubject});
  }
  const double slack = result.members.front().auc - result.best.auc_lower_bound;
  for (ClassMember& member : result.members) {
    member.auc_lower_bound = std::max(0.0, member.auc - slack);
  }
  if (plan.allows_for_copies)
    RB_RETURN_IF_ERROR(LowerForCopies(examples, set, scorers, delta, result.members, work));
  result.best.auc_lower_bound = result.members.front().auc_lower_bound;
  return result;
}

}  // namespace rankbound

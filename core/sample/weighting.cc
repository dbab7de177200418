#include "core/sample/weighting.h"

#include <algorithm>
#include <cmath>

#include "core/base/rounding.h"
#include "core/base/status.h"

namespace rankbound {
namespace {

absl::Status SettleWeights(std::span<const uint8_t> labels, std::span<const double> weights,
                           const WeightingOptions& options, Weighting& weighting) {
  const std::array<Interval, 2> seen = WeightRanges(labels, weights);
  for (const bool positive : {false, true}) {
    const auto [least, most] = seen[positive];
    const char* side = positive ? "positive" : "negative";
    if (options.sampled_by_class) {
      // Such as 1 / 0.3 in single and in double precision.
      constexpr double kRounding = 1e-6;
      if (least < most * (1 - kRounding)) {
        return InvalidArgument(
            "`sampled_by_class=true` says that all rows of a class weigh the same, but {} rows "
            "weigh from {} to {}; give the largest weight that any row could have had as "
            "`max_weight`",
            side, least, most);
      }
      weighting.weights = Weighting::Weights::kByClass;
      weighting.class_scale[positive] = most > 0 ? most : 1;
    } else if (options.max_weight) {
      const bool has_own_cap = positive && options.max_positive_weight;
      const double cap = has_own_cap ? *options.max_positive_weight : *options.max_weight;
      if (!(most <= cap && std::isfinite(cap))) {
        return InvalidArgument(
            "`{}` is {}, but a {} row weighs {}; give the largest weight that any row could have "
            "had",
            has_own_cap ? "max_positive_weight" : "max_weight", cap, side, most);
      }
      weighting.weights = Weighting::Weights::kCapped;
      weighting.class_scale[positive] = cap;
    }
  }
  return absl::OkStatus();
}

absl::Status SettleSubjectRows(const Subjects& subjects, int64_t cap,
                               std::optional<int64_t> positive_cap, Weighting& weighting) {
  int64_t most = 0;
  int64_t most_positives = 0;
  for (const Subjects::Subject& subject : subjects.all()) {
    most = std::max(most, subject.rows());
    most_positives = std::max<int64_t>(most_positives, subject.positives);
  }
  if (cap < most) {
    return InvalidArgument(
        "`max_subject_rows` is {}, but a subject has {} rows; give the most rows that any subject "
        "could have had",
        cap, WithCommas(most));
  }
  if (positive_cap.value_or(cap) < most_positives) {
    return InvalidArgument(
        "`max_positive_subject_rows` is {}, but a subject has {} positive rows; give the most that "
        "any subject could have had",
        positive_cap.value_or(cap), WithCommas(most_positives));
  }
  weighting.most_subject_rows = cap;
  weighting.most_positive_subject_rows = std::min(cap, positive_cap.value_or(cap));
  return absl::OkStatus();
}

// A subject's mass is shared among the rows that the sample has of it, so it must have them all.
absl::Status CheckSubjectsAreWhole(std::span<const double> weights, const Subjects& subjects) {
  std::vector<double> by_subject(subjects.all().size());
  for (size_t row = 0; row < weights.size(); ++row) {
    double& first = by_subject[subjects.of_rows()[row]];
    if (first != 0 && first != weights[row]) {
      return InvalidArgument(
          "one subject has rows that weigh {} and {}, but `weigh_equally=subjects` needs one "
          "weight for each subject; use `weigh_equally=rows`",
          first, weights[row]);
    }
    first = weights[row];
  }
  return absl::OkStatus();
}

absl::Status CheckOptionsApply(const WeightingOptions& options, bool has_weights,
                               bool has_subjects) {
  if (options.max_weight && !has_weights) {
    return InvalidArgument("`max_weight` caps sampling weights, so it needs `weight`");
  }
  if (options.sampled_by_class && !has_weights)
    return InvalidArgument(
        "`sampled_by_class=true` describes sampling weights, so it needs `weight`");
  if (options.sampled_by_class && options.max_weight) {
    return InvalidArgument(
        "`sampled_by_class=true` replaces `max_weight`, so give only one of the two");
  }
  if (options.max_positive_weight && !options.max_weight) {
    return InvalidArgument("`max_positive_weight` needs `max_weight`, which caps the negatives");
  }
  if (options.max_subject_rows && (!has_subjects || options.subjects_weigh_equally)) {
    return InvalidArgument("`max_subject_rows` needs `subject` and `weigh_equally=rows`");
  }
  if (options.max_positive_subject_rows && !options.max_subject_rows) {
    return InvalidArgument(
        "`max_positive_subject_rows` needs `max_subject_rows`, which caps all of a subject's rows");
  }
  return absl::OkStatus();
}

}  // namespace

std::array<Interval, 2> WeightRanges(std::span<const uint8_t> labels,
                                     std::span<const double> weights) {
  std::array<Interval, 2> ranges = {{{HUGE_VAL, 0}, {HUGE_VAL, 0}}};
  for (size_t row = 0; row < weights.size(); ++row) {
    Interval& range = ranges[labels[row] != 0];
    range = {std::min(range.lower, weights[row]), std::max(range.upper, weights[row])};
  }
  return ranges;
}

absl::StatusOr<Weighting> Weighting::Of(std::span<const uint8_t> labels,
                                        std::span<const double> weights, const Subjects* subjects,
                                        const WeightingOptions& options) {
  RB_RETURN_IF_ERROR(CheckOptionsApply(options, !weights.empty(), subjects != nullptr));
  Weighting weighting{.subjects_weigh_equally = options.subjects_weigh_equally};
  RB_RETURN_IF_ERROR(SettleWeights(labels, weights, options, weighting));
  if (subjects == nullptr) return weighting;
  if (options.max_subject_rows) {
    RB_RETURN_IF_ERROR(SettleSubjectRows(*subjects, *options.max_subject_rows,
                                         options.max_positive_subject_rows, weighting));
  }
  if (options.subjects_weigh_equally) RB_RETURN_IF_ERROR(CheckSubjectsAreWhole(weights, *subjects));
  return weighting;
}

std::vector<double> Weighting::Masses(std::span<const uint8_t> labels,
                                      std::span<const double> row_weights,
                                      const Subjects* subjects) const {
  if (subjects == nullptr && (row_weights.empty() || weights == Weights::kByClass)) return {};
  std::vector<double> masses(labels.size(), 1);
  for (size_t row = 0; row < masses.size(); ++row) {
    if (!row_weights.empty() && weights != Weights::kByClass)
      masses[row] = row_weights[row] / class_scale[labels[row] != 0];
    if (subjects == nullptr) continue;
    masses[row] /= static_cast<double>(subjects_weigh_equally
                                           ? subjects->all()[subjects->of_rows()[row]].rows()
                                           : most_subject_rows.value_or(1));
  }
  return masses;
}

}  // namespace rankbound

#include "tests/support/subject_rows.h"

#include "core/interval/delong.h"
#include "core/interval/unit_interval.h"
#include "tests/support/helpers.h"

namespace rankbound {

void SubjectRows::AddSubject(std::span<const double> positives, std::span<const double> negatives) {
  scores.insert(scores.end(), positives.begin(), positives.end());
  labels.resize(scores.size(), 1);
  scores.insert(scores.end(), negatives.begin(), negatives.end());
  labels.resize(scores.size(), 0);
  ids.resize(scores.size(), ids.empty() ? 0 : ids.back() + 1);
}

Interval SubjectRows::Guaranteed(const WeightingOptions& options, Delta delta, Sides sides) const {
  Work work;
  const absl::StatusOr<Subjects> subjects = Subjects::Group(ids, labels, work);
  if (!subjects.ok()) return {other_scores.empty() ? 0.0 : -1.0, 1};
  const Weighting weighting = Weighting::Of(labels, {}, &*subjects, options).value();
  const std::vector<double> masses = weighting.Masses(labels, {}, &*subjects);
  const RowDesign design{
      .labels = labels, .weights = masses, .subjects = &*subjects, .weighting = weighting};
  // The bounds for subjects work out the sample's own value.
  return (other_scores.empty()
              ? UnitInterval(scores, 0, design, delta, sides, work)
              : PairedUnitInterval(scores, other_scores, 0, design, delta, sides, work))
      ->interval;
}

Interval SubjectRows::Approximate() const {
  Work work;
  const Subjects subjects = Subjects::Group(ids, labels, work).value();
  const std::vector<double> masses(labels.size(), 1);
  const RowDesign design{.labels = labels, .weights = masses, .subjects = &subjects};
  return NormalInterval(Auc(*Tally::FromWeights(scores, labels, masses, work)),
                        StandardErrorOfGaps(PlacementGaps(scores, design), design).value(),
                        FivePercent(), Sides::kBoth);
}

}  // namespace rankbound

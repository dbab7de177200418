#include "server/app/evaluation/two_samples.h"

#include <algorithm>
#include <map>

#include "absl/container/flat_hash_set.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/figure/two_samples.h"
#include "core/sample/inspection.h"
#include "server/app/evaluation/plotted_curves.h"
#include "server/app/evaluation/scorers.h"
#include "server/app/evaluation/segments.h"

namespace rankbound::server {
namespace {

struct MeasuredSample {
  const ScoredRows* rows = nullptr;
  std::unique_ptr<Scorers> scorer;
  Figure figure;
};

// Whom each row is about, or nothing if that is not known of every row.
std::span<const uint64_t> SubjectNamesOf(const ScoredRows& rows) {
  if (!rows.subjects.empty()) return rows.subjects;
  const bool names_each_row = rows.single_subjects.size() == rows.labels.size();
  return names_each_row && rows.counts.empty() ? rows.single_subjects : std::span<const uint64_t>();
}

absl::StatusOr<ScoredRows> SegmentOfSample(const ScoredRows& rows, std::span<const uint32_t> chosen,
                                           Work& work) {
  RB_ASSIGN_OR_RETURN(ScoredRows part, rows.Subset(chosen, work));
  if (rows.single_subjects.size() != rows.labels.size()) return part;
  for (const uint32_t row : chosen) part.single_subjects.push_back(rows.single_subjects[row]);
  return part;
}

absl::StatusOr<MeasuredSample> MeasureSample(const ScoredRows& rows, int side, AskedFigure compared,
                                             const Limits& limits, Work& work) {
  MeasuredSample sample{&rows};
  RB_ASSIGN_OR_RETURN(sample.scorer, Scorers::Of(rows, {0}, limits, work));
  if (!compared.thresholds.empty()) compared.thresholds = {compared.thresholds[side]};
  RB_ASSIGN_OR_RETURN(const Figure figure, sample.scorer->Measure(0, compared));
  sample.figure = Remembering(figure);
  return sample;
}

void NoteSharedSubjects(ScoredRows& a, const ScoredRows& b) {
  const absl::flat_hash_set<uint64_t> known(b.single_subjects.begin(), b.single_subjects.end());
  a.shares_subjects =
      std::any_of(a.single_subjects.begin(), a.single_subjects.end(),
                  [&known](uint64_t id) { return IsAnId(id) && known.contains(id); });
  if (a.shares_subjects)
    a.input.add_findings("Some subjects are in both samples, and the bound allows for that.");
}

absl::StatusOr<SampleDifference> DifferenceOf(const MeasuredSample& a, const MeasuredSample& b,
                                              const AskedFigure& compared, Work& work) {
  const auto figure_of = [&compared](const MeasuredSample& sample) {
    const Scorer* pooled = compared.follows_the_auc() ? sample.scorer->pooled(0) : nullptr;
    return SampleFigure{sample.figure, sample.rows->design(),
                        pooled != nullptr ? &pooled->estimate() : nullptr,
                        SubjectNamesOf(*sample.rows)};
  };
  return DifferenceOfSamples(figure_of(a), figure_of(b), *compared.kind,
                             /*may_overlap=*/!a.rows->groups.empty() || a.rows->shares_subjects,
                             work);
}

std::string NoteOnOverlap(SubjectOverlap overlap) {
  if (overlap.shared == 0) {
    return "No subject has the same name in both samples, so the samples are taken to be of "
           "different subjects.";
  }
  return fmt::format("Of the {} subjects, {} in both samples, and the intervals allow for that.",
                     WithCommas(overlap.all),
                     overlap.shared == 1 ? "one is" : WithCommas(overlap.shared) + " are");
}

// The segments that either sample has. Only those with both classes in both samples get figures.
absl::Status AddSegmentsOfSamples(const std::array<NamedSample, 2>& samples,
                                  const AskedFigure& compared, Question question,
                                  const Limits& limits, Work& work, v1::CompareResponse& response) {
  std::map<std::string, std::array<std::vector<uint32_t>, 2>, decltype(&ComesBefore)> by_name(
      ComesBefore);
  for (const size_t side : {0, 1}) {
    const ScoredRows& rows = samples[side].rows;
    if (rows.segments.empty()) continue;
    RB_RETURN_IF_ERROR(work.Reserve(rows.labels.size() * rows.BytesPerRow(), "the segments"));
    RB_ASSIGN_OR_RETURN(auto parts, SplitByCategory(rows.segments, "segments", "by", limits));
    for (CategoryRows& part : parts) by_name[part.name][side] = std::move(part.rows);
  }
  question.delta = question.delta.Among(by_name.size(), "segments");
  for (const auto& [name, rows] : by_name) {
    v1::Segment& segment = *response.add_segments();
    segment.set_name(name);
    const ClassCounts in_a = CountClasses(samples[0].rows, rows[0]);
    const ClassCounts in_b = CountClasses(samples[1].rows, rows[1]);
    SetCounts({in_a.positives + in_b.positives, in_a.negatives + in_b.negatives}, segment);
    if (!in_a.has_both() || !in_b.has_both()) continue;
    RB_ASSIGN_OR_RETURN(const ScoredRows of_a, SegmentOfSample(samples[0].rows, rows[0], work));
    RB_ASSIGN_OR_RETURN(const ScoredRows of_b, SegmentOfSample(samples[1].rows, rows[1], work));
    const absl::StatusOr<MeasuredSample> a = MeasureSample(of_a, 0, compared, limits, work);
    const absl::StatusOr<MeasuredSample> b = MeasureSample(of_b, 1, compared, limits, work);
    if (absl::IsFailedPrecondition(a.status()) || absl::IsFailedPrecondition(b.status())) continue;
    RB_RETURN_IF_ERROR(a.status());
    RB_RETURN_IF_ERROR(b.status());
    RB_ASSIGN_OR_RETURN(const SampleDifference own, DifferenceOf(*a, *b, compared, work));
    RB_RETURN_IF_ERROR(AssessInto(own.figure, question, segment));
    segment.set_difference(segment.value());
  }
  return absl::OkStatus();
}

// A remark that only one sample draws is given with its name.
void MergeRemarks(std::array<NamedSample, 2>& samples,
                  std::vector<std::string> ScoredRows::* kind) {
  std::vector<std::string> merged;
  for (const size_t side : {0, 1}) {
    const std::vector<std::string>& others = samples[1 - side].rows.*kind;
    for (const std::string& remark : samples[side].rows.*kind) {
      if (std::find(others.begin(), others.end(), remark) == others.end()) {
        merged.push_back(fmt::format("In {}: {}", Quoted(samples[side].name), remark));
      } else if (side == 0) {
        merged.push_back(remark);
      }
    }
  }
  samples[0].rows.*kind = std::move(merged);
}

}  // namespace

absl::StatusOr<SampleComparison> CompareSamples(std::array<NamedSample, 2>& samples,
                                                const AskedFigure& compared,
                                                const Question& question, bool wants_curves,
                                                const Limits& limits, Work& work,
                                                v1::CompareResponse& response) {
  RB_RETURN_IF_ERROR(
      work.Reserve(2 * sizeof(uint64_t) * samples[1].rows.single_subjects.size(), "the subjects"));
  NoteSharedSubjects(samples[0].rows, samples[1].rows);
  std::array<MeasuredSample, 2> measured;
  const SharedDelta each = question.delta.Among(2, "samples");
  std::array<double, 2> errors;
  std::array<double, 2> sizes;
  for (const int side : {0, 1}) {
    const auto& [name, rows] = samples[side];
    absl::StatusOr<MeasuredSample> sample = MeasureSample(rows, side, compared, limits, work);
    RB_RETURN_IF_ERROR(InSample(name, sample.status()));
    measured[side] = *std::move(sample);
    v1::RankedScorer& scorer = *response.add_scorers();
    scorer.set_name(name);
    SetCounts(CountClasses(rows), scorer);
    scorer.set_auc(measured[side].scorer->Auc(0).value);
    RB_ASSIGN_OR_RETURN(*scorer.mutable_figure(), Assess(measured[side].figure, {each}));
    if (Scorer* pooled = measured[side].scorer->pooled(0); pooled != nullptr && wants_curves) {
      RB_ASSIGN_OR_RETURN(*scorer.mutable_curve(),
                          PlottedCurve(*pooled, each, rows.input.lower_is_positive()));
    }
    measured[side].scorer->Remark(samples[side].rows);
    const int64_t units = std::max(rows.input.subject_count(), rows.input.group_count());
    sizes[side] =
        static_cast<double>(units > 0 ? units : scorer.positive_count() + scorer.negative_count());
    errors[side] = scorer.figure().standard_error();
  }
  SampleComparison comparison{.degrees_of_freedom = WelchDegreesOfFreedom(errors, sizes)};
  RB_ASSIGN_OR_RETURN(const SampleDifference difference,
                      DifferenceOf(measured[0], measured[1], compared, work));
  RB_ASSIGN_OR_RETURN(comparison.difference, Assess(difference.figure, question));
  if (difference.overlap && difference.overlap->shared > 0)
    comparison.degrees_of_freedom = static_cast<double>(difference.overlap->all - 1);
  RB_RETURN_IF_ERROR(AddSegmentsOfSamples(samples, compared, question, limits, work, response));
  MergeRemarks(samples, &ScoredRows::notes);
  MergeRemarks(samples, &ScoredRows::warnings);
  if (difference.overlap) samples[0].rows.notes.push_back(NoteOnOverlap(*difference.overlap));
  return comparison;
}

}  // namespace rankbound::server

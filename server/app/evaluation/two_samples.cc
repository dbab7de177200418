#include "server/app/evaluation/two_samples.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/container/flat_hash_set.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/figure/difference.h"
#include "core/figure/shared_subjects.h"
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

struct SampleDifference {
  Figure figure;
  std::optional<SubjectOverlap> overlap;  // If the figure allows for each subject of both samples.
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

// A customer is often in both samples, so with subjects or groups they are not independent.
bool MayOverlap(const ScoredRows& a, const ScoredRows& b) {
  return !a.subjects.empty() || !b.subjects.empty() || !a.groups.empty() || a.shares_subjects;
}

void NoteSharedSubjects(ScoredRows& a, const ScoredRows& b) {
  const absl::flat_hash_set<uint64_t> known(b.single_subjects.begin(), b.single_subjects.end());
  a.shares_subjects =
      std::any_of(a.single_subjects.begin(), a.single_subjects.end(),
                  [&known](uint64_t id) { return IsAnId(id) && known.contains(id); });
  if (a.shares_subjects)
    a.input.add_findings("Some subjects are in both samples, and the bound allows for that.");
}

PairOfSamples RelationOf(const ScoredRows& a, const ScoredRows& b, const FigureKind& kind) {
  if (MayOverlap(a, b)) return {.are_independent = false};
  // With event times, each step costs two bets on all pairs of rows.
  if (!a.times.empty() && a.labels.size() + b.labels.size() > 200'000)
    return {.are_independent = false};
  const auto size_of = [&kind](const ScoredRows& rows) {
    if (!rows.design().times.empty() || rows.design().has_censoring_weights)
      return static_cast<double>(rows.labels.size());
    const ClassCounts counts = CountClasses(rows);
    // Such a figure's bound takes the labels as random, so they may not decide how delta is
    // divided.
    if (kind.has(FigureKind::kUsesPrevalence))
      return static_cast<double>(counts.positives + counts.negatives);
    return 1 / (1.0 / counts.positives + 1.0 / counts.negatives);
  };
  const bool are_quick = a.times.empty() && a.design().is_plain() && b.design().is_plain();
  return {.are_independent = true,
          .first_size = size_of(a),
          .second_size = size_of(b),
          .steps = are_quick                                    ? 48
                   : a.labels.size() + b.labels.size() < 50'000 ? 12
                                                                : 4};
}

absl::StatusOr<SampleDifference> DifferenceOfSamples(const MeasuredSample& a,
                                                     const MeasuredSample& b,
                                                     const AskedFigure& compared, Work& work) {
  const PairOfSamples relation = RelationOf(*a.rows, *b.rows, *compared.kind);
  const Scorer* of_a = a.scorer->pooled(0);
  const Scorer* of_b = b.scorer->pooled(0);
  const bool is_gini = compared.kind->id == "gini";
  if (!(compared.is_auc() || is_gini) || of_a == nullptr || of_b == nullptr) {
    return SampleDifference{DifferenceOfFigures(a.figure, b.figure, compared.kind->range, relation,
                                                /*are_separate_samples=*/true)};
  }
  SampleDifference aucs{DifferenceOfFigures(is_gini ? a.scorer->Auc(0) : a.figure,
                                            is_gini ? b.scorer->Auc(0) : b.figure, {0, 1}, relation,
                                            /*are_separate_samples=*/true)};
  const SampleOfSubjects first{of_a->estimate(), SubjectNamesOf(*a.rows)};
  const SampleOfSubjects second{of_b->estimate(), SubjectNamesOf(*b.rows)};
  if (relation.are_independent) {
    BetOnBothSamples(first.estimate, second.estimate, aucs.figure);
  } else if (!first.ids.empty() && !second.ids.empty() && !a.rows->design().has_censoring_weights) {
    RB_ASSIGN_OR_RETURN(aucs.overlap, AllowForSubjects(first, second, work, aucs.figure));
  }
  if (is_gini) aucs.figure = Rescaled(aucs.figure, aucs.figure.id, aucs.figure.name, 2, 0);
  return aucs;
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
    RB_ASSIGN_OR_RETURN(const SampleDifference own, DifferenceOfSamples(*a, *b, compared, work));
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
  double variance = 0;
  double spread_of_variance = 0;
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
    const auto size =
        static_cast<double>(units > 0 ? units : scorer.positive_count() + scorer.negative_count());
    variance += std::pow(scorer.figure().standard_error(), 2);
    spread_of_variance += std::pow(scorer.figure().standard_error(), 4) / (size - 1);
  }
  SampleComparison comparison{.degrees_of_freedom = variance * variance / spread_of_variance};
  RB_ASSIGN_OR_RETURN(const SampleDifference difference,
                      DifferenceOfSamples(measured[0], measured[1], compared, work));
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

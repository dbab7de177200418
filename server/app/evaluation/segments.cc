#include "server/app/evaluation/segments.h"

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/figure/auc.h"

namespace rankbound::server {

absl::Status CheckHasSegments(bool every_segment, const ScoredRows& rows) {
  if (!every_segment || !rows.segments.empty()) return absl::OkStatus();
  return InvalidArgument("`every_segment=true` needs segments; name their column with `by`");
}

absl::Status AssessInto(const Figure& figure, const Question& question, v1::Segment& segment) {
  RB_ASSIGN_OR_RETURN(v1::Figure assessed, Assess(figure, question));
  segment.set_value(assessed.value());
  segment.set_allocated_guaranteed(assessed.release_guaranteed());
  segment.set_allocated_delong(assessed.release_approximate());
  segment.set_verdict(assessed.verdict());
  return absl::OkStatus();
}

absl::Status AssessAucInto(const Figure& auc, const Question& question, v1::Segment& segment,
                           std::optional<Gate> gini_gate) {
  const Figure remembered = Remembering(auc);
  RB_RETURN_IF_ERROR(AssessInto(remembered, question, segment));
  segment.set_auc(auc.value);
  RB_ASSIGN_OR_RETURN(*segment.mutable_gini(),
                      Assess(GiniOf(remembered),
                             {question.delta, question.sides, gini_gate, question.ways_to_fail}));
  segment.set_verdict(WorseOf(segment.verdict(), segment.gini().verdict()));
  return absl::OkStatus();
}

absl::StatusOr<google::protobuf::RepeatedPtrField<v1::Segment>> AssessSegments(
    const ScoredRows& rows, const Question& question, SegmentAssessor assess, const Limits& limits,
    Work& work) {
  google::protobuf::RepeatedPtrField<v1::Segment> segments;
  if (rows.segments.empty()) return segments;
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(sizeof(uint32_t) * rows.labels.size(), "the segments"));
  RB_ASSIGN_OR_RETURN(const std::vector<CategoryRows> parts,
                      SplitByCategory(rows.segments, "segments", "by", limits));
  std::vector<int> with_both_classes;
  for (const CategoryRows& part : parts) {
    const ClassCounts counts = CountClasses(rows, part.rows);
    if (counts.has_both()) with_both_classes.push_back(segments.size());
    v1::Segment& segment = *segments.Add();
    segment.set_name(part.name);
    SetCounts(rows.repeats.empty() ? counts : CountClassesOnce(rows.Select(part.rows)), segment);
  }
  const Question of_each = question.OfEachSegment(parts.size(), with_both_classes.size(),
                                                  rows.design(), !rows.groups.empty());
  const auto fill_one = [&](int index) -> absl::Status {
    RB_RETURN_IF_ERROR(work.Check());
    RB_ASSIGN_OR_RETURN(const Work::Lease copy,
                        work.Borrow(parts[index].rows.size() * rows.BytesPerRow(), "a segment"));
    RB_ASSIGN_OR_RETURN(const ScoredRows part, rows.Subset(parts[index].rows, work));
    const absl::Status status = assess(part, of_each, segments[index]);
    return absl::IsFailedPrecondition(status) ? absl::OkStatus() : status;
  };
  std::vector<absl::Status> statuses(with_both_classes.size());
  ParallelFor(statuses.size(),
              [&](size_t task) { statuses[task] = fill_one(with_both_classes[task]); });
  for (const absl::Status& status : statuses) RB_RETURN_IF_ERROR(status);
  return segments;
}

}  // namespace rankbound::server

#include "server/app/evaluation/segments.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "absl/strings/numbers.h"
#include "core/base/parallel.h"
#include "core/base/status.h"

namespace rankbound::server {
namespace {

struct SegmentRows {
  // Names that are numbers come first, by value.
  double number = 0;
  const std::string* name = nullptr;
  std::vector<uint32_t> rows;
};

absl::StatusOr<std::vector<SegmentRows>> SplitBySegment(const ScoredRows& rows,
                                                        const Limits& limits) {
  std::vector<uint32_t> sizes(rows.segment_names.size());
  for (const uint32_t code : rows.segments) ++sizes[code];
  const int64_t used = std::ssize(sizes) - std::count(sizes.begin(), sizes.end(), 0);
  if (used > limits.max_segments) {
    return ResourceExhausted(
        "there are {} segments, and the most is {} (the server's `limits.max_segments`); use a "
        "coarser column for `by`",
        used, limits.max_segments);
  }
  std::vector<SegmentRows> parts;
  std::vector<uint32_t> part_of_code(sizes.size());
  for (size_t code = 0; code < sizes.size(); ++code) {
    if (sizes[code] == 0) continue;
    part_of_code[code] = parts.size();
    SegmentRows& part = parts.emplace_back();
    part.name = &rows.segment_names[code];
    if (!absl::SimpleAtod(*part.name, &part.number) || std::isnan(part.number))
      part.number = INFINITY;
    part.rows.reserve(sizes[code]);
  }
  for (uint32_t row = 0; row < rows.segments.size(); ++row) {
    parts[part_of_code[rows.segments[row]]].rows.push_back(row);
  }
  std::sort(parts.begin(), parts.end(), [](const SegmentRows& a, const SegmentRows& b) {
    return std::tie(a.number, *a.name) < std::tie(b.number, *b.name);
  });
  return parts;
}

Question SharedAmongSegments(Question question, size_t count) {
  SharedDelta& delta = question.delta;
  delta.family = delta.parts > 1 ? delta.family + " in segments" : "segments";
  delta.parts *= static_cast<double>(count);
  return question;
}

void SetFigure(v1::Figure figure, v1::Segment& segment) {
  segment.set_value(figure.value());
  segment.set_allocated_guaranteed(figure.release_guaranteed());
  segment.set_allocated_delong(figure.release_approximate());
  segment.set_verdict(figure.verdict());
}

}  // namespace

absl::StatusOr<google::protobuf::RepeatedPtrField<v1::Segment>> AssessSegments(
    const ScoredRows& rows, const Question& question, SegmentAssessor assess, const Limits& limits,
    Work& work) {
  google::protobuf::RepeatedPtrField<v1::Segment> segments;
  if (rows.segments.empty()) return segments;
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(sizeof(uint32_t) * rows.segments.size(), "the segments"));
  RB_ASSIGN_OR_RETURN(const std::vector<SegmentRows> parts, SplitBySegment(rows, limits));
  std::vector<int> with_both_classes;
  for (const SegmentRows& part : parts) {
    const ClassCounts counts = CountClasses(rows, part.rows);
    if (counts.positives > 0 && counts.negatives > 0) with_both_classes.push_back(segments.size());
    v1::Segment& segment = *segments.Add();
    segment.set_name(*part.name);
    segment.set_positive_count(counts.positives);
    segment.set_negative_count(counts.negatives);
  }
  // Which segments of subjects have both classes is part of what is random, so all of them pay.
  const size_t statements = rows.subjects.empty() ? with_both_classes.size() : parts.size();
  const Question of_each = SharedAmongSegments(question, statements);
  const auto fill_one = [&](int index) -> absl::Status {
    RB_RETURN_IF_ERROR(work.Check());
    const size_t bytes = parts[index].rows.size() * (sizeof(uint64_t) + sizeof(Subjects::Subject) +
                                                     sizeof(double) * (2 + rows.scores.size()));
    RB_ASSIGN_OR_RETURN(const Work::Lease copy, work.Borrow(bytes, "a segment"));
    RB_ASSIGN_OR_RETURN(const ScoredRows part, rows.Subset(parts[index].rows, work));
    RB_ASSIGN_OR_RETURN(v1::Figure figure, assess(part, of_each));
    SetFigure(std::move(figure), segments[index]);
    return absl::OkStatus();
  };
  std::vector<absl::Status> statuses(with_both_classes.size());
  ParallelFor(statuses.size(),
              [&](size_t task) { statuses[task] = fill_one(with_both_classes[task]); });
  for (const absl::Status& status : statuses) RB_RETURN_IF_ERROR(status);
  return segments;
}

}  // namespace rankbound::server

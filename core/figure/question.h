#ifndef RANKBOUND_CORE_FIGURE_QUESTION_H_
#define RANKBOUND_CORE_FIGURE_QUESTION_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "core/figure/figure.h"

namespace rankbound {

// A budget that is shared among statements that must all hold at once.
struct SharedDelta {
  Delta each() const { return total.Split(parts); }
  // The same with each part cut again, into `count` of these.
  SharedDelta Among(size_t count, const std::string& members) const;
  // A bound made with each(), restated at the confidence of the whole family.
  Bound Restate(Bound bound) const;

  Delta total;
  double parts = 1;
  std::string family;  // A plural, such as "segments".
};

// The claim that a true value is at least the threshold or, for a ceiling, at most.
struct Gate {
  double threshold = 0;
  bool is_ceiling = false;
  std::optional<double> ceiling;  // With a threshold from below, it makes the claim a range.
};

enum class Verdict { kPass, kFail, kInconclusive };

// Each end of `one_sided_ends` may spend all of delta: for any true value only one of pass and fail
// is wrong.
Verdict Judge(Interval one_sided_ends, Gate gate);

// What is asked about a figure.
struct Question {
  // The same of each of `all` segments, of which some have both classes. With subjects, groups or
  // event times, which of them do is part of what is random, so the others take a share of delta
  // too.
  Question OfEachSegment(size_t all, size_t with_both_classes, const RowDesign& design,
                         bool has_groups) const;

  SharedDelta delta;
  Sides sides = Sides::kBoth;
  std::optional<Gate> gate;
  // All rows, their segments and their grades can each fail a gate, so they share the chance of a
  // wrong fail.
  int ways_to_fail = 1;
  // The figure's bound does not hold the labels fixed, so the segments that they leave without
  // figures pay for it too.
  bool labels_are_random = false;
};

// Every bound in it is at the confidence of the question's whole family.
struct Answer {
  struct Judgement {
    Verdict verdict;
    Bound from_below;
    Bound from_above;
  };

  std::optional<Bound> guaranteed;
  std::optional<Figure::Approximation> approximate;
  std::optional<Judgement> judgement;
};

// Refuses a gate where nothing is guaranteed.
absl::StatusOr<Answer> Ask(const Question& question, const Figure& figure);

// Says that `what` needs a guaranteed bound, why there is none, and how to get one.
absl::Status Refusal(const std::string& what, const Obstacle& obstacle);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_QUESTION_H_

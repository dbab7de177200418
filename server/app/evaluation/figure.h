#ifndef RANKBOUND_SERVER_APP_EVALUATION_FIGURE_H_
#define RANKBOUND_SERVER_APP_EVALUATION_FIGURE_H_

#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "core/base/guarantee.h"
#include "core/figure/estimate.h"
#include "core/sample/obstacle.h"
#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::server {

// One quantity that was measured on some rows, such as an AUC, with the means to bound its true
// value. Gates, segments, contests and reports know a quantity only in this form, so a new one
// needs nothing but a function that returns its Figure.
struct Figure {
  struct Approximation {
    Bound bound;
    std::optional<double> standard_error;
  };

  std::string id;    // Such as "auc". It never changes.
  std::string name;  // As it stands in the middle of a sentence.
  double value = 0;
  // A finite-sample bound. Empty if none covers these rows, and `obstacle` may then say why.
  std::function<absl::StatusOr<Bound>(Delta, Sides)> guaranteed;
  Obstacle obstacle;
  // May be empty, and may find that these rows give no interval.
  std::function<absl::StatusOr<std::optional<Approximation>>(Delta, Sides)> approximate;
};

Figure FigureOf(std::string id, std::string name, const Estimate& estimate, Obstacle obstacle = {});

// The same figure, with no guarantee if there is an obstacle.
Figure Unless(const std::optional<Obstacle>& obstacle, Figure figure);

// Says that `what` needs a guaranteed bound, why there is none, and how to get one.
absl::Status Refusal(const std::string& what, const Obstacle& obstacle);

// The same figure, which works out each bound only once. Its copies share what they have worked
// out, and so must stay on one thread.
Figure Remembering(Figure figure);

// The figure `scale` * x + `shift`, for a `scale` above 0.
Figure Rescaled(const Figure& x, std::string id, std::string name, double scale, double shift);

// A budget that is shared among statements that must all hold at once.
struct SharedDelta {
  Delta each() const { return total.Split(parts); }
  // The same with each part cut again, into `count` of these.
  SharedDelta Among(size_t count, const std::string& members) const;
  // A bound made with each(), restated at the confidence of the whole family.
  v1::Bound Restate(Bound bound) const;

  Delta total;
  double parts = 1;
  std::string family;  // A plural, such as "segments".
};

// What is asked about a figure.
struct Question {
  SharedDelta delta;
  Sides sides = Sides::kBoth;
  // Asks for a verdict on the claim that the true value is at least this.
  std::optional<double> at_least;
  // All rows and their segments can each fail the claim, so each has half of the chance to be
  // wrong.
  bool shares_a_fail = false;
};

// The figure with its bounds and its verdict. Refuses a verdict where nothing is guaranteed.
absl::StatusOr<v1::Figure> Assess(const Figure& figure, const Question& question);

// The verdict on all rows, with those on their segments. A segment that fails is a fail, and with
// `every_segment` each must pass.
v1::Verdict WithSegments(v1::Verdict verdict,
                         const google::protobuf::RepeatedPtrField<v1::Segment>& segments,
                         bool every_segment);

// Fail, then inconclusive, then pass, then none.
v1::Verdict WorseOf(v1::Verdict a, v1::Verdict b);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_FIGURE_H_

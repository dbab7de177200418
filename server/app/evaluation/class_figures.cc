#include "server/app/evaluation/class_figures.h"

#include "core/base/status.h"
#include "core/figure/auc.h"
#include "core/figure/class_aucs.h"
#include "server/app/evaluation/remarks.h"
#include "server/app/evaluation/segments.h"

namespace rankbound::server {

absl::StatusOr<Figure> MeasureClasses(ScoredRows& rows, v1::Average average, Question question,
                                      Work& work, v1::EvaluateResponse& response) {
  RB_ASSIGN_OR_RETURN(const Work::Lease lease, work.Borrow(2 * rows.labels.size(), "the classes"));
  const std::vector<uint8_t> classes(rows.classes.codes.begin(), rows.classes.codes.end());
  question.delta = question.delta.Among(rows.scores.size(), "classes");
  std::vector<uint8_t> labels(classes.size());
  for (int place = 0; place < std::ssize(rows.scores); ++place) {
    for (size_t row = 0; row < labels.size(); ++row) labels[row] = classes[row] == place;
    RB_ASSIGN_OR_RETURN(const ScorerEstimate own,
                        ScorerEstimate::Of(rows.scores[place], {.labels = labels}, work));
    v1::Segment& segment = *response.add_classes();
    segment.set_name(rows.classes.names[place]);
    SetCounts({own.sample()->positive_count(), own.sample()->negative_count()}, segment);
    Figure auc = Unless(rows.obstacle, AucFigure(own));
    auc.Amend([](Guarantee& promise) { promise.Assume({assumption::kClassesAsSampled}); });
    RB_RETURN_IF_ERROR(AssessAucInto(auc, question, segment));
    WarnOfDirection(rows.input.scores(place), own.auc(), rows);
  }
  rows.notes.emplace_back(
      "The range of each class is for its AUC against all other classes, and assumes that rows "
      "were sampled without regard to their class.");
  const bool against_rest = average == v1::AVERAGE_OVR;
  rows.notes.emplace_back(
      against_rest ? "The AUC is the mean, over the classes, of each one's AUC against the rest."
                   : "The AUC is the mean over all pairs of classes, whatever their sizes (Hand "
                     "and Till's definition).");
  RB_ASSIGN_OR_RETURN(Figure auc, AucOfClasses(rows.scores, classes,
                                               against_rest ? ClassAverage::kOneAgainstRest
                                                            : ClassAverage::kOneAgainstOne,
                                               work));
  NoteDesign(rows);
  auc.id = "auc";
  auc.name = against_rest ? "one-against-the-rest AUC" : "one-against-one AUC";
  return Unless(rows.obstacle, std::move(auc));
}

}  // namespace rankbound::server

#ifndef RANKBOUND_CORE_FIGURE_REGISTRY_H_
#define RANKBOUND_CORE_FIGURE_REGISTRY_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/figure/figure.h"
#include "core/figure/scorer.h"
#include "core/metric/phi.h"

namespace rankbound {

// What some figures need beside the rows.
struct FigureTerms {
  double threshold = 0;  // Rows that score this or more are flagged.
  Interval fpr_range;
  double fpr = 0;
  Phi phi;
  double risk = 0;                   // Rows with this probability or more are treated.
  std::optional<double> prevalence;  // As stated. Otherwise it is the sample's.
};

// One kind of figure. With its entry in registry.cc it works in gates, segments, folds, comparisons
// and plans.
struct FigureKind {
  enum class Needs { kNothing, kThreshold, kFprRange, kFpr, kPhi, kRisk };
  enum Trait : unsigned {
    kLessIsBetter = 1,
    kUsesPrevalence = 2,
    // The designs that its guarantee covers, beside plain rows and counts.
    kCoversUnevenRows = 4,  // Subjects, and weights that vary within a class.
    kCoversBins = 8,
    kHasNoGuarantee = 16,
    kNeitherEndIsBetter = 32,  // It is best at a value in the middle, such as a ratio of 1.
    kReadsProbabilities = 64,  // It takes the scores as chances, and not only as an order.
  };

  bool has(Trait trait) const { return (traits & trait) != 0; }
  bool follows_the_auc() const { return id == "auc" || id == "gini"; }

  // FAILED_PRECONDITION if these rows leave it undefined, as the precision where none is flagged.
  absl::StatusOr<Figure> Measure(Scorer& scorer, const FigureTerms& terms) const;
  // A's figure less B's on the same rows. Its guaranteed interval is narrowest at `delta`.
  absl::StatusOr<Figure> Difference(Scorer& a, const FigureTerms& of_a, Scorer& b,
                                    const FigureTerms& of_b, Delta delta) const;
  // Gives a figure of this kind its id, name and direction, and takes away a guarantee that does
  // not cover the design.
  Figure Labelled(Figure figure, const RowDesign& design) const;

  std::string_view id;
  std::string_view name;
  Interval range;
  unsigned traits = 0;
  Needs needs = Needs::kNothing;
  absl::StatusOr<Figure> (*measure)(Scorer&, const FigureTerms&) = nullptr;
  // A bound that uses the pairing of the rows. Without one, each scorer is bounded alone.
  absl::StatusOr<Figure> (*paired)(Scorer& a, Scorer& b, const FigureTerms&, Delta) = nullptr;
};

std::span<const FigureKind> FigureKinds();
// Null if there is none.
const FigureKind* FindFigure(std::string_view id);
// The id must be known.
inline const FigureKind& KindOf(std::string_view id) { return *FindFigure(id); }

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_REGISTRY_H_

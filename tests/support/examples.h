#ifndef RANKBOUND_TESTS_SUPPORT_EXAMPLES_H_
#define RANKBOUND_TESTS_SUPPORT_EXAMPLES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/random.h"
#include "core/certify/certificate.h"
#include "core/model/examples.h"
#include "core/model/model.h"
#include "core/train/train.h"

namespace rankbound {

using Points = std::vector<std::vector<double>>;

// The positives first, in columns named x0, x1, ...
Examples ExamplesOf(const Points& positives, const Points& negatives);
Column NumberColumn(std::string name, std::vector<double> cells);
// An empty cell is missing.
Column TextColumn(std::string name, const std::vector<std::string>& cells);

// Three positives and four negatives in the plane, small enough to work through by hand.
Examples SevenPoints();

// On the columns x0, x1, ... as they are.
Model LinearModel(const std::vector<double>& weights);

// Normal classes whose coordinates i and j have correlation^|i - j|, the positives' mean being
// `shift` in each coordinate and the negatives' 0.
struct LocationModel {
  Examples Draw(int positives, int negatives, Random& random) const;
  // Of a linear model with neither clipping nor logarithms.
  double TrueAuc(const Model& model) const;
  double BestAuc() const;

  int dimension = 2;
  double shift = 1;
  double correlation = 0;
};

// Negatives fill a disc and positives a ring around it, so no linear ranker beats chance.
Examples Rings(int rows_per_class, Random& random);

// The features of every row, for a learner. `examples` has its positives first.
struct RawFeatures {
  explicit RawFeatures(const Examples& examples);
  LabelledView view() const { return {matrix.view(), positive_count}; }

  FeatureMatrix matrix;
  size_t positive_count;
};

struct TrainedAndCertified {
  Trained trained;
  Certificate certificate;
};
absl::StatusOr<TrainedAndCertified> TrainAndCertify(const Examples& examples,
                                                    const Settings& settings,
                                                    const CertificatePlan& plan = {});

// NaN if there is no such term.
double TermOf(const AucBound& bound, std::string_view name);

}  // namespace rankbound

#endif  // RANKBOUND_TESTS_SUPPORT_EXAMPLES_H_

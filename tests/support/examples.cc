#include "tests/support/examples.h"

#include <algorithm>
#include <cmath>

#include "core/base/distributions.h"
#include "core/base/status.h"

namespace rankbound {

Column NumberColumn(std::string name, std::vector<double> cells) {
  return {.name = std::move(name), .numbers = std::move(cells)};
}

Column TextColumn(std::string name, const std::vector<std::string>& cells) {
  Column column{.name = std::move(name), .type = ColumnType::kText};
  for (const std::string& cell : cells) {
    const size_t code =
        std::find(column.values.begin(), column.values.end(), cell) - column.values.begin();
    if (!cell.empty() && code == column.values.size()) column.values.push_back(cell);
    column.codes.push_back(cell.empty() ? Column::kMissing : code);
  }
  return column;
}

Examples ExamplesOf(const Points& positives, const Points& negatives) {
  Examples examples;
  examples.is_positive.assign(positives.size(), 1);
  examples.is_positive.resize(positives.size() + negatives.size());
  for (size_t index = 0; index < positives.front().size(); ++index) {
    Column& column = examples.columns.emplace_back(NumberColumn(fmt::format("x{}", index), {}));
    for (const Points* points : {&positives, &negatives}) {
      for (const std::vector<double>& point : *points) column.numbers.push_back(point[index]);
    }
  }
  return examples;
}

Examples SevenPoints() {
  return ExamplesOf({{2, 1}, {1, 2}, {0.5, 0}}, {{0, 0}, {1, 0}, {-1, 1}, {0, 1.5}});
}

Model LinearModel(const std::vector<double>& weights) {
  Model model{.ranker = KernelRanker{.coefficients = weights}};
  for (size_t index = 0; index < weights.size(); ++index) {
    model.features.push_back({.column = fmt::format("x{}", index)});
  }
  return model;
}

Examples LocationModel::Draw(int positives, int negatives, Random& random) const {
  const auto draw = [&](int count, double mean) {
    Points points(count, std::vector<double>(dimension));
    for (std::vector<double>& point : points) {
      double noise = random.Normal();
      for (double& cell : point) {
        cell = mean + noise;
        noise = correlation * noise + std::sqrt(1 - correlation * correlation) * random.Normal();
      }
    }
    return points;
  };
  const Points first = draw(positives, shift);
  return ExamplesOf(first, draw(negatives, 0));
}

double LocationModel::TrueAuc(const Model& model) const {
  const auto weight = [&](int index) {
    return model.kernel_ranker()->coefficients[index] / model.features[index].scale;
  };
  double gap = 0;
  double variance = 0;
  for (int i = 0; i < dimension; ++i) {
    gap += weight(i) * shift;
    for (int j = 0; j < dimension; ++j) {
      variance += weight(i) * weight(j) * std::pow(correlation, std::abs(i - j));
    }
  }
  return variance > 0 ? NormalCdf(gap / std::sqrt(2 * variance)) : 0.5;
}

double LocationModel::BestAuc() const {
  // The sum of the entries of the inverse correlation matrix, which is tridiagonal.
  const double precision = (dimension * (1 - correlation) + 2 * correlation) / (1 + correlation);
  return NormalCdf(shift * std::sqrt(precision / 2));
}

Examples Rings(int rows_per_class, Random& random) {
  Points classes[2];
  for (int row = 0; row < 2 * rows_per_class; ++row) {
    const double radius = (row % 2 == 0 ? 2 : 0.5) + 0.4 * random.Normal();
    const double angle = 2 * std::numbers::pi * random.Uniform();
    classes[row % 2].push_back({radius * std::cos(angle), radius * std::sin(angle)});
  }
  return ExamplesOf(classes[0], classes[1]);
}

RawFeatures::RawFeatures(const Examples& examples)
    : positive_count(std::count(examples.is_positive.begin(), examples.is_positive.end(), 1)) {
  Work work;
  matrix = ReadFeatures(LinearModel(std::vector<double>(examples.columns.size())).features,
                        examples.columns, FirstRows(examples.is_positive.size(), 0).rows, work)
               .value();
}

absl::StatusOr<TrainedAndCertified> TrainAndCertify(const Examples& examples,
                                                    const Settings& settings,
                                                    const CertificatePlan& plan) {
  Work work;
  RB_ASSIGN_OR_RETURN(Trained trained, Train(examples, settings, plan, nullptr, work));
  RB_ASSIGN_OR_RETURN(Certificate certificate,
                      Certify(trained.fitted.model, examples, nullptr, trained.plan, work));
  return TrainedAndCertified{std::move(trained), std::move(certificate)};
}

double TermOf(const AucBound& bound, std::string_view name) {
  for (const Term& term : bound.terms) {
    if (term.name == name) return term.value;
  }
  return NAN;
}

}  // namespace rankbound

#include "core/figure/calibration_line.h"

#include <Eigen/Dense>
#include <cmath>
#include <optional>
#include <vector>

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/figure/row_mean.h"
#include "core/interval/delong.h"

namespace rankbound {
namespace {

// The intercept and, if there are two, the slope. A slope that is not fitted is 1.
template <int kCount>
class LogisticLine {
 public:
  using Vector = Eigen::Matrix<double, kCount, 1>;
  using Matrix = Eigen::Matrix<double, kCount, kCount>;

  LogisticLine(std::span<const double> probabilities, const RowDesign& design) : design_(design) {
    log_odds_.reserve(probabilities.size());
    for (const double p : probabilities) log_odds_.push_back(std::log(p / (1 - p)));
  }

  // Newton's method, with each step halved until the likelihood does not fall.
  // False if it does not settle.
  absl::StatusOr<bool> Fit(Work& work) {
    constexpr int kMostPasses = 60;
    Measure(line_);
    Vector step = Vector::Zero();
    for (int pass = 0; pass < kMostPasses; ++pass) {
      RB_RETURN_IF_ERROR(work.Check());
      if (step.isZero(0)) {
        if (!(curvature_.determinant() > 1e-10 * curvature_.diagonal().prod())) return false;
        step = curvature_.inverse() * gradient_;
        if (step.norm() < 1e-9) return true;
      }
      const double before = log_likelihood_;
      Measure(line_ + step);
      if (log_likelihood_ >= before + 1e-10 * before) {
        line_ += std::exchange(step, Vector::Zero());
      } else {
        log_likelihood_ = before;
        step /= 2;
      }
    }
    return false;
  }

  double last() const { return line_[kCount - 1]; }
  int64_t rows_left_out() const {
    return std::ranges::count_if(log_odds_, [](double x) { return std::isinf(x); });
  }

  // The model's own for plain rows, and otherwise the sandwich over the units.
  double StandardError(bool rows_are_plain) const {
    const Matrix inverse = curvature_.inverse();
    if (rows_are_plain) return std::sqrt(inverse(kCount - 1, kCount - 1));
    const Subjects* subjects = design_.subjects;
    std::vector<double> by_unit(subjects != nullptr ? subjects->all().size() : log_odds_.size());
    ForEachRow(line_, [&](size_t row, const Vector& x, double mass, double error, double) {
      // A row with a count is that many units.
      by_unit[subjects != nullptr ? subjects->of_rows()[row] : row] +=
          mass * error * inverse.row(kCount - 1).dot(x) /
          (design_.counts.empty() ? 1 : std::sqrt(design_.counts[row]));
    });
    return Eigen::Map<const Eigen::VectorXd>(by_unit.data(), std::ssize(by_unit)).norm();
  }

 private:
  // Gives the row, its regressors, its mass, its label less its fitted chance, and the fitted
  // chance of its own label.
  template <typename Visit>
  void ForEachRow(const Vector& line, Visit visit) const {
    for (size_t row = 0; row < log_odds_.size(); ++row) {
      const double mass = MassOfRow(design_, row);
      if (std::isinf(log_odds_[row]) || mass == 0) continue;
      const Vector x = Eigen::Vector2d(1, log_odds_[row]).head<kCount>();
      const double sign = design_.labels[row] != 0 ? 1 : -1;
      const double odds_against =
          std::exp(std::min(700.0, -sign * (line.dot(x) + (kCount == 1 ? log_odds_[row] : 0))));
      const double chance = 1 / (1 + odds_against);
      visit(row, x, mass, sign * odds_against * chance, chance);
    }
  }

  void Measure(const Vector& line) {
    log_likelihood_ = 0;
    gradient_.setZero();
    curvature_.setZero();
    ForEachRow(line, [&](size_t, const Vector& x, double mass, double error, double chance) {
      log_likelihood_ += mass * std::log(chance);
      gradient_ += mass * error * x;
      curvature_ += mass * chance * std::abs(error) * x * x.transpose();
    });
  }

  RowDesign design_;
  std::vector<double> log_odds_;
  Vector line_ = Vector::Zero();
  double log_likelihood_ = 0;
  Vector gradient_;
  Matrix curvature_;
};

template <int kCount>
absl::StatusOr<Figure> MeasureLine(Scorer& scorer, const FigureTerms& terms, const char* name) {
  const std::span<const double> scores = scorer.estimate().scores();
  const RowDesign& design = scorer.design();
  RB_RETURN_IF_ERROR(CheckProbabilities(scores, fmt::format("the {}", name)));
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      scorer.work().Borrow(2 * scores.size_bytes(), "the calibration line"));
  LogisticLine<kCount> line(scores, AtPrevalence(design, terms.prevalence));
  RB_ASSIGN_OR_RETURN(const bool has_settled, line.Fit(scorer.work()));
  if (!has_settled) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "the {} is undefined on these rows, as it is when the scores separate the "
                 "classes, are all the same, or are all 0 or 1",
                 name);
  }
  const bool rows_are_plain =
      design.is_plain() && !design.has_sampling_weights() && !terms.prevalence;
  const double error = line.StandardError(rows_are_plain);
  const auto normal = [value = line.last(), error](Delta delta, Sides sides) {
    return NormalInterval(value, error, delta, sides, {-HUGE_VAL, HUGE_VAL});
  };
  Figure figure = FigureOfDesign(line.last(), design, {},
                                 {rows_are_plain ? "wald/1" : "sandwich-wald/1", normal, error});
  AssumePrevalence(terms.prevalence, design, figure);
  if (const int64_t left_out = line.rows_left_out(); left_out > 0) {
    figure.name = fmt::format("{}, without the scores of 0 or 1 ({} of {})", name,
                              WithCommas(left_out), WithCommas(scores.size()));
  }
  return figure;
}

}  // namespace

absl::StatusOr<Figure> MeasureCalibrationSlope(Scorer& scorer, const FigureTerms& terms) {
  return MeasureLine<2>(scorer, terms, "calibration slope");
}

absl::StatusOr<Figure> MeasureCalibrationIntercept(Scorer& scorer, const FigureTerms& terms) {
  return MeasureLine<1>(scorer, terms, "calibration intercept");
}

}  // namespace rankbound

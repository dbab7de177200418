#include "core/train/svm.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/base/status.h"
#include "core/model/examples.h"
#include "core/train/design.h"
#include "core/train/pair_loss.h"
#include "core/train/preconditioner.h"

namespace rankbound {
namespace {

constexpr int kMostSignRounds = 30;
constexpr int kMostBacktracks = 40;
// Scores are floats, so a line search can stall this close to the optimum.
constexpr double kRoundingFloor = 1e-3;

// On very many features a long memory costs more time and space than it saves.
size_t RememberedSteps(size_t width) { return width > 50'000 ? 5 : 20; }

// The limited-memory BFGS estimate of the inverse Hessian.
class InverseHessian {
 public:
  void Remember(Vector step, Vector gradient_change) {
    const double product = step.dot(gradient_change);
    if (!(product > 0)) return;
    if (history_.size() == RememberedSteps(step.size())) history_.pop_front();
    history_.push_back({std::move(step), std::move(gradient_change), product});
  }

  Vector Times(Vector vector, absl::FunctionRef<Vector(const Vector&)> base) const {
    std::vector<double> shares(history_.size());
    for (size_t age = history_.size(); age-- > 0;) {
      shares[age] = history_[age].step.dot(vector) / history_[age].product;
      vector -= shares[age] * history_[age].change;
    }
    vector = base(vector);
    if (!history_.empty()) {
      const Secant& last = history_.back();
      vector *= last.product / last.change.dot(base(last.change));
    }
    for (size_t age = 0; age < history_.size(); ++age) {
      const Secant& secant = history_[age];
      vector += (shares[age] - secant.change.dot(vector) / secant.product) * secant.step;
    }
    return vector;
  }

 private:
  struct Secant {
    Vector step;
    Vector change;
    double product;
  };
  std::deque<Secant> history_;
};

class SvmSolver {
 public:
  SvmSolver(const Design& x, size_t positive_count, const SvmOptions& options, Work& work)
      : x_(x),
        options_(options),
        work_(work),
        loss_(x.rows(), positive_count, options.row_weights),
        scores_(x.rows()),
        score_step_(x.rows()),
        trial_scores_(x.rows()) {}

  // An active-set method: weights that have the wrong sign are held at 0, and are set free again
  // once the objective falls in their allowed direction.
  absl::Status MinimiseWithSigns(double rounding, WeightFit& fit) {
    RB_RETURN_IF_ERROR(Minimise(rounding, fit));
    const std::span<const int8_t> signs = options_.signs;
    for (int round = 0; !signs.empty(); ++round) {
      const size_t held_before = held_.size();
      for (uint32_t feature = 0; feature < signs.size(); ++feature) {
        if (signs[feature] * fit.weights[feature] < 0) held_.push_back(feature);
      }
      fit.weights = Free(std::move(fit.weights));
      if (held_.size() == held_before) {
        if (round >= kMostSignRounds || held_.empty()) break;
        RB_ASSIGN_OR_RETURN(const Vector slopes, x_.MultiplyTransposed(loss_.slopes(), work_));
        const auto gains = [&](uint32_t feature) { return signs[feature] * slopes[feature] < 0; };
        if (std::erase_if(held_, gains) == 0) break;
      }
      RB_RETURN_IF_ERROR(Minimise(rounding, fit));
    }
    return absl::OkStatus();
  }

 private:
  Vector Free(Vector vector) const {
    for (const uint32_t feature : held_) vector[feature] = 0;
    return vector;
  }

  absl::Status Minimise(double rounding, WeightFit& fit) {
    rounding_ = rounding;
    RB_RETURN_IF_ERROR(x_.Multiply(fit.weights, scores_, work_));
    fit.objective = Objective(fit.weights, scores_);
    RB_ASSIGN_OR_RETURN(Vector gradient, Gradient(fit.weights));
    InverseHessian inverse;
    Preconditioner base;
    for (int iteration = 0, next_refresh = 0;; ++iteration, ++fit.iterations) {
      if (iteration == next_refresh) {
        RB_ASSIGN_OR_RETURN(base,
                            x_.Precondition(loss_.curvatures(), options_.regularization, work_));
        next_refresh = 3 * next_refresh + 6;
      }
      const Vector direction =
          -inverse.Times(gradient, [&](const Vector& vector) { return Free(base.Solve(vector)); });
      const double slope = gradient.dot(direction);
      const double gap = -slope / 2 / fit.objective;
      // Until a step has been taken, the estimate rests on the preconditioner alone.
      fit.converged = gap <= options_.tolerance * (iteration == 0 ? 0.1 : 1);
      if (fit.converged || fit.iterations >= options_.max_iterations) return absl::OkStatus();
      if (options_.progress) options_.progress(std::log(gap) / std::log(options_.tolerance));

      RB_ASSIGN_OR_RETURN(const double length, SearchLine(direction, slope, fit));
      if (length == 0) {
        fit.converged = gap <= kRoundingFloor;
        return absl::OkStatus();
      }
      RB_ASSIGN_OR_RETURN(Vector next, Gradient(fit.weights));
      inverse.Remember(length * direction, next - gradient);
      gradient = std::move(next);
    }
  }

  double Objective(const Vector& weights, std::span<const float> scores) {
    return options_.regularization * weights.squaredNorm() / 2 + loss_.Evaluate(scores, rounding_);
  }

  absl::StatusOr<Vector> Gradient(const Vector& weights) {
    RB_ASSIGN_OR_RETURN(const Vector of_loss, x_.MultiplyTransposed(loss_.slopes(), work_));
    return Free(of_loss + options_.regularization * weights);
  }

  // Moves `fit` along the direction and returns how far; 0 if no step helps.
  absl::StatusOr<double> SearchLine(const Vector& direction, double slope, WeightFit& fit) {
    RB_RETURN_IF_ERROR(x_.Multiply(direction, score_step_, work_));
    double length = 1;
    for (int backtrack = 0; backtrack < kMostBacktracks && slope < 0; ++backtrack) {
      RB_RETURN_IF_ERROR(work_.Check());
      const auto factor = static_cast<float>(length);
      for (size_t row = 0; row < scores_.size(); ++row) {
        trial_scores_[row] = scores_[row] + factor * score_step_[row];
      }
      Vector weights = fit.weights + length * direction;
      const double objective = Objective(weights, trial_scores_);
      const double change = objective - fit.objective;
      if (change < 0 && change <= 1e-4 * length * slope) {
        fit.weights = std::move(weights);
        fit.objective = objective;
        scores_.swap(trial_scores_);
        return length;
      }
      // The lowest point of the parabola through what is known.
      length *= std::clamp(-slope * length / (2 * (change - slope * length)), 0.05, 0.5);
    }
    return 0.0;
  }

  const Design& x_;
  const SvmOptions& options_;
  Work& work_;
  PairLoss loss_;
  double rounding_ = 0;
  std::vector<float> scores_;
  std::vector<float> score_step_;
  std::vector<float> trial_scores_;
  std::vector<uint32_t> held_;
};

// On many rows, a fit to a tenth of them lands close to the optimum for a tenth of the cost.
absl::StatusOr<Vector> StartingWeights(const Design& x, size_t positive_count, SvmOptions options,
                                       Work& work) {
  const size_t share = x.rows() / 10;
  if (share < 2000 + 4 * x.width()) return Vector(Vector::Zero(x.width()));
  Random random(0);
  const RowSet some = Subsample(FirstRows(x.rows(), positive_count), share, random);
  RB_ASSIGN_OR_RETURN(const std::unique_ptr<Design> fewer, x.Select(some.rows, work));
  std::vector<double> weights;
  for (size_t place = 0; place < some.size() && !options.row_weights.empty(); ++place) {
    weights.push_back(options.row_weights[some.rows[place]]);
  }
  options.row_weights = weights;
  options.tolerance = 1e-3;
  options.progress = nullptr;
  RB_ASSIGN_OR_RETURN(WeightFit fit, FitSvm(*fewer, some.positive_count, options, {}, work));
  return std::move(fit.weights);
}

}  // namespace

absl::StatusOr<WeightFit> FitSvm(LabelledView rows, const SvmOptions& options, Vector start,
                                 Work& work) {
  return FitSvm(*DenseDesign(rows.x), rows.positive_count, options, std::move(start), work);
}

absl::StatusOr<WeightFit> FitSvm(const Design& x, size_t positive_count, const SvmOptions& options,
                                 Vector start, Work& work) {
  WeightFit fit{.weights = std::move(start)};
  if (fit.weights.size() == 0) {
    RB_ASSIGN_OR_RETURN(fit.weights, StartingWeights(x, positive_count, options, work));
  }
  const size_t vectors = 2 * RememberedSteps(x.width()) + 10;
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(x.rows() * (PairLoss::kBytesPerRow + 3 * sizeof(float)) +
                                      x.width() * vectors * sizeof(double),
                                  "the solver"));
  SvmSolver solver(x, positive_count, options, work);
  const bool hinge = options.loss == SvmLoss::kHinge;
  for (const double rounding : hinge ? std::vector{1.0, 0.1, 0.01} : std::vector{0.0}) {
    RB_RETURN_IF_ERROR(solver.MinimiseWithSigns(rounding, fit));
  }
  return fit;
}

}  // namespace rankbound

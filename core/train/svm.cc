#include "core/train/svm.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "core/base/status.h"
#include "core/model/examples.h"
#include "core/train/pair_loss.h"
#include "core/train/preconditioner.h"

namespace rankbound {
namespace {

constexpr size_t kRememberedSteps = 20;
constexpr int kMostBacktracks = 40;
// Scores are floats, so a line search can stall this close to the optimum.
constexpr double kRoundingFloor = 1e-3;

// The limited-memory BFGS estimate of the inverse Hessian.
class InverseHessian {
 public:
  void Remember(Vector step, Vector gradient_change) {
    const double product = step.dot(gradient_change);
    if (!(product > 0)) return;
    if (history_.size() == kRememberedSteps) history_.pop_front();
    history_.push_back({std::move(step), std::move(gradient_change), product});
  }

  Vector Times(Vector vector, const Preconditioner& base) const {
    std::vector<double> shares(history_.size());
    for (size_t age = history_.size(); age-- > 0;) {
      shares[age] = history_[age].step.dot(vector) / history_[age].product;
      vector -= shares[age] * history_[age].change;
    }
    vector = base.Solve(vector);
    if (!history_.empty()) {
      const Secant& last = history_.back();
      vector *= last.product / last.change.dot(base.Solve(last.change));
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
  SvmSolver(LabelledView rows, const SvmOptions& options, Work& work)
      : x_(rows.x),
        options_(options),
        work_(work),
        loss_(x_.rows, rows.positive_count),
        scores_(x_.rows),
        score_step_(x_.rows),
        trial_scores_(x_.rows) {}

  absl::Status Minimise(double rounding, WeightFit& fit) {
    rounding_ = rounding;
    RB_RETURN_IF_ERROR(Multiply(x_, fit.weights, scores_, work_));
    fit.objective = Objective(fit.weights, scores_);
    RB_ASSIGN_OR_RETURN(Vector gradient, Gradient(fit.weights));
    InverseHessian inverse;
    Preconditioner base;
    for (int iteration = 0, next_refresh = 0;; ++iteration, ++fit.iterations) {
      if (iteration == next_refresh) {
        RB_ASSIGN_OR_RETURN(
            base, Preconditioner::Create(x_, loss_.curvatures(), options_.regularization, work_));
        next_refresh = 3 * next_refresh + 6;
      }
      const Vector direction = -inverse.Times(gradient, base);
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

 private:
  double Objective(const Vector& weights, std::span<const float> scores) {
    return options_.regularization * weights.squaredNorm() / 2 + loss_.Evaluate(scores, rounding_);
  }

  absl::StatusOr<Vector> Gradient(const Vector& weights) {
    RB_ASSIGN_OR_RETURN(const Vector of_loss, MultiplyTransposed(x_, loss_.slopes(), work_));
    return Vector(of_loss + options_.regularization * weights);
  }

  // Moves `fit` along the direction and returns how far; 0 if no step helps.
  absl::StatusOr<double> SearchLine(const Vector& direction, double slope, WeightFit& fit) {
    RB_RETURN_IF_ERROR(Multiply(x_, direction, score_step_, work_));
    double length = 1;
    for (int backtrack = 0; backtrack < kMostBacktracks && slope < 0; ++backtrack) {
      RB_RETURN_IF_ERROR(work_.Check());
      const auto factor = static_cast<float>(length);
      for (size_t row = 0; row < x_.rows; ++row) {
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

  const FeatureView x_;
  const SvmOptions& options_;
  Work& work_;
  PairLoss loss_;
  double rounding_ = 0;
  std::vector<float> scores_;
  std::vector<float> score_step_;
  std::vector<float> trial_scores_;
};

// On many rows, a fit to a tenth of them lands close to the optimum for a tenth of the cost.
absl::StatusOr<Vector> StartingWeights(LabelledView rows, SvmOptions options, Work& work) {
  const size_t share = rows.x.rows / 10;
  if (share < 2000 + 4 * rows.x.width) return Vector(Vector::Zero(rows.x.width));
  Random random(0);
  const RowSet some = Subsample(FirstRows(rows.x.rows, rows.positive_count), share, random);
  RB_ASSIGN_OR_RETURN(const FeatureMatrix x, FeatureMatrix::Select(rows.x, some.rows, work));
  options.tolerance = 1e-3;
  options.progress = nullptr;
  RB_ASSIGN_OR_RETURN(WeightFit fit, FitSvm({x.view(), some.positive_count}, options, {}, work));
  return std::move(fit.weights);
}

}  // namespace

absl::StatusOr<WeightFit> FitSvm(LabelledView rows, const SvmOptions& options, Vector start,
                                 Work& work) {
  WeightFit fit{.weights = std::move(start)};
  if (fit.weights.size() == 0) {
    RB_ASSIGN_OR_RETURN(fit.weights, StartingWeights(rows, options, work));
  }
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(rows.x.rows * (PairLoss::kBytesPerRow + 3 * sizeof(float)) +
                                      rows.x.width * 3 * kRememberedSteps * sizeof(double),
                                  "the solver"));
  SvmSolver solver(rows, options, work);
  const bool hinge = options.loss == SvmLoss::kHinge;
  for (const double rounding : hinge ? std::vector{1.0, 0.1, 0.01} : std::vector{0.0}) {
    RB_RETURN_IF_ERROR(solver.Minimise(rounding, fit));
  }
  return fit;
}

}  // namespace rankbound

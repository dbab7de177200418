#include "core/train/kernel_learner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/status.h"
#include "core/certify/streams.h"
#include "core/train/design.h"
#include "core/train/rank_ascent.h"
#include "core/train/svm.h"
#include "core/train/table_design.h"
#include "core/train/value_tables.h"

namespace rankbound {
namespace {

constexpr size_t kRowsForSpread = 2000;

bool IsLinearSvm(const Settings& settings) {
  return settings.learner == Learner::kSvm && settings.kernel == KernelKind::kLinear;
}

// The caller's value; else all of `tuned`; else, with tuning off, its first.
template <typename T>
std::vector<T> ValuesToTry(const Settings& settings, std::optional<T> given, std::vector<T> tuned) {
  if (given) return {*given};
  if (!settings.is_tuned()) tuned.resize(1);
  return tuned;
}

// The gamma at which a typical pair of rows lies two bandwidths apart, squared.
absl::StatusOr<double> NaturalGamma(const TrainingRun& run, std::span<const Feature> features) {
  std::vector<uint32_t> rows;
  const std::vector<uint32_t>& pilot = run.split.pilot.rows;
  for (size_t place = 0; place < pilot.size(); place += pilot.size() / kRowsForSpread + 1) {
    rows.push_back(pilot[place]);
  }
  RB_ASSIGN_OR_RETURN(const FeatureMatrix x,
                      ReadFeatures(features, run.examples.columns, rows, run.work));
  const double variance = MomentsOf(x.view()).variance;
  return variance > 0 ? std::clamp(1 / variance, 1e-30, 1e5) : 1;
}

std::vector<Kernel> KernelsToTry(const Settings& settings, double natural_gamma) {
  if (!settings.monotone.empty()) return {Kernel()};
  std::vector<Kernel> kernels;
  for (const KernelKind kind :
       ValuesToTry(settings, settings.kernel, {KernelKind::kLinear, KernelKind::kRbf})) {
    if (kind == KernelKind::kLinear) {
      kernels.emplace_back();
    } else if (kind == KernelKind::kPolynomial) {
      for (const int degree : ValuesToTry(settings, settings.degree, {2, 3})) {
        kernels.push_back({kind, settings.gamma.value_or(natural_gamma), degree});
      }
    } else {
      for (const double gamma : ValuesToTry(
               settings, settings.gamma, {natural_gamma, natural_gamma / 4, natural_gamma * 4})) {
        kernels.push_back({kind, gamma});
      }
    }
  }
  return kernels;
}

}  // namespace

absl::StatusOr<std::vector<KernelSpace>> CandidateSpaces(const TrainingRun& run,
                                                         const Settings& settings) {
  // Only the bounds on training rows need the pilot, and they take no tables, times or weights.
  const bool needs_pilot =
      run.tables.empty() && run.examples.times.empty() && run.examples.weights.empty();
  const RowSet& rows = needs_pilot ? run.split.pilot : run.split.training;
  std::vector<KernelSpace> spaces;
  for (const Scaling scaling :
       ValuesToTry(settings, settings.scaling, {Scaling::kStandard, Scaling::kLog})) {
    RB_ASSIGN_OR_RETURN(const std::vector<Feature> features, FeaturesOfRun(run, rows, scaling));
    RB_ASSIGN_OR_RETURN(const double natural_gamma, NaturalGamma(run, features));
    for (const Kernel& kernel : KernelsToTry(settings, natural_gamma)) {
      Settings& filled = spaces.emplace_back(KernelSpace{settings, features, kernel}).settings;
      if (filled.learner == Learner::kAuto) filled.learner = Learner::kSvm;
      filled.scaling = scaling;
      filled.kernel = kernel.kind;
      if (kernel.kind != KernelKind::kLinear) filled.gamma = kernel.gamma;
      if (kernel.kind == KernelKind::kPolynomial) filled.degree = kernel.degree;
    }
  }
  return spaces;
}

std::vector<Settings> RegularizationPath(const Settings& settings) {
  std::vector<Settings> path;
  if (settings.learner == Learner::kRankAscent) {
    // Stopping early is all that regularises it.
    for (const int steps : settings.steps ? std::vector{*settings.steps} : std::vector{20, 300}) {
      path.emplace_back(settings).steps = steps;
    }
    return path;
  }
  const std::vector<double> tuned = settings.kernel == KernelKind::kLinear
                                        ? std::vector{10.0, 1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-5}
                                        : std::vector{0.1, 0.01, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7};
  for (const double regularization : ValuesToTry(settings, settings.regularization, tuned)) {
    path.emplace_back(settings).regularization = regularization;
    path.back().loss = settings.loss.value_or(SvmLoss::kSquaredHinge);
  }
  return path;
}

size_t LandmarkCount(const Settings& settings, size_t row_count) {
  // The coordinates cost rows x landmarks^2 operations.
  const auto affordable = static_cast<int>(std::clamp(std::sqrt(6e9 / row_count), 128.0, 1024.0));
  return std::min<size_t>(row_count, settings.landmarks.value_or(affordable));
}

absl::StatusOr<KernelFeatures> CoordinatesOf(const TrainingRun& run, const KernelSpace& space,
                                             const RowSet& rows, size_t landmarks) {
  RB_ASSIGN_OR_RETURN(FeatureMatrix x,
                      ReadFeatures(space.features, run.examples.columns, rows.rows, run.work));
  RowSet picked;
  if (space.kernel.kind != KernelKind::kLinear) {
    Random random = StreamFor(run.seed, SeedUse::kLandmarks);
    picked = Subsample(FirstRows(rows.size(), rows.positive_count), landmarks, random);
  }
  return KernelFeatures::Create(space.kernel, std::move(x), picked.rows, run.work);
}

absl::StatusOr<WeightFit> FitWeights(const Settings& settings, LabelledView rows, Vector start,
                                     Effort effort, FitProgress progress, Work& work) {
  return FitWeights(settings, WeightProblem{*DenseDesign(rows.x), rows.positive_count},
                    std::move(start), effort, std::move(progress), work);
}

absl::StatusOr<std::unique_ptr<Design>> DesignFor(const Settings& settings, FeatureView x,
                                                  Work& work) {
  if (IsLinearSvm(settings)) return CheapestDesign(x, work);
  return DenseDesign(x);
}

absl::StatusOr<WeightFit> FitWeights(const Settings& settings, const WeightProblem& problem,
                                     Vector start, Effort effort, FitProgress progress,
                                     Work& work) {
  if (settings.learner == Learner::kRankAscent) {
    return FitRankAscent({*problem.x.matrix(), problem.positive_count},
                         {.phi = *settings.phi,
                          .smoothing = settings.smoothing.value_or(SmoothingKernel::kGaussian),
                          .bandwidth = settings.bandwidth,
                          .steps = *settings.steps,
                          .step_size = settings.step_size,
                          .progress = std::move(progress),
                          .signs = problem.signs},
                         work);
  }
  SvmOptions options{.loss = *settings.loss,
                     .regularization = *settings.regularization,
                     .progress = std::move(progress),
                     .row_weights = problem.row_weights,
                     .signs = problem.signs};
  if (effort == Effort::kRough) {
    options.tolerance = 3e-3;
    options.max_iterations = 60;
  } else if (settings.max_iterations) {
    options.max_iterations = *settings.max_iterations;
  }
  return FitSvm(problem.x, problem.positive_count, options, std::move(start), work);
}

absl::StatusOr<Fitted> FitKernelRanker(const TrainingRun& run, const KernelSpace& space,
                                       const Settings& settings) {
  const auto report = [&](double done) { run.Report("fitting", kTuningEnds, kFittingEnds, done); };
  report(0);
  const RowSet& rows = run.split.training;
  const size_t landmarks = LandmarkCount(settings, rows.size());
  KernelFeatures coordinates;  // Until it is set, a weight is a linear ranker's coefficient.
  std::unique_ptr<Design> x;
  if (IsLinearSvm(settings) && IsWorthReadingInPlace(space.features, rows.size())) {
    RB_ASSIGN_OR_RETURN(FeatureReader reader,
                        FeatureReader::Create(space.features, run.examples.columns));
    x = TableDesign(std::move(reader), rows.rows);
  } else {
    RB_ASSIGN_OR_RETURN(coordinates, CoordinatesOf(run, space, rows, landmarks));
    RB_ASSIGN_OR_RETURN(x, DesignFor(settings, coordinates.view(), run.work));
  }
  const std::vector<double> weights = WeightsOfRows(run.examples, rows.rows);
  const std::vector<int8_t> signs = SignsOf(space.features, settings);
  RB_ASSIGN_OR_RETURN(const WeightFit fit,
                      FitWeights(settings, {*x, rows.positive_count, weights, signs}, {},
                                 Effort::kFull, report, run.work));
  Fitted fitted{{space.features, coordinates.RankerOf(fit.weights)},
                settings,
                fit.iterations,
                fit.converged,
                fit.objective};
  if (space.kernel.kind != KernelKind::kLinear) fitted.settings.landmarks = landmarks;
  return fitted;
}

}  // namespace rankbound

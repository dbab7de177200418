#include "core/train/all_rows_learner.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/certify/pac_bayes.h"
#include "core/certify/streams.h"
#include "core/train/bound_descent.h"
#include "core/train/kernel_learner.h"

namespace rankbound {
namespace {

constexpr size_t kDescentPairs = 1 << 17;
constexpr size_t kDescentStarts = 3;

// A ranker that depends on the pilot rows, the seed and its place in the list of candidates.
struct Prior {
  const KernelSpace* space = nullptr;
  Trial trial{.score = -HUGE_VAL};
  KernelRanker ranker;
  std::vector<PacBayesPoint> points;
  double log_term = 0;
};

// The places in `all` of the rows of `some`, which it contains.
std::vector<uint32_t> PlacesIn(const RowSet& all, const RowSet& some) {
  std::vector<uint32_t> places;
  for (uint32_t place = 0; places.size() < some.size(); ++place) {
    if (all.rows[place] == some.rows[places.size()]) places.push_back(place);
  }
  return places;
}

RowSet PriorLandmarks(const TrainingRun& run, const Settings& settings) {
  Random random = StreamFor(run.seed, SeedUse::kLandmarks);
  const size_t count = LandmarkCount(settings, run.split.training.size());
  return Subsample(run.split.pilot, std::max<size_t>(2, count * 3 / 4), random);
}

absl::StatusOr<KernelFeatures> CoordinatesOn(const TrainingRun& run, const KernelSpace& space,
                                             const RowSet& rows,
                                             std::span<const uint32_t> landmarks) {
  RB_ASSIGN_OR_RETURN(FeatureMatrix x,
                      ReadFeatures(space.features, run.examples.columns, rows.rows, run.work));
  return KernelFeatures::Create(space.kernel, std::move(x), landmarks, run.work);
}

absl::StatusOr<Prior> BestPriorIn(const TrainingRun& run, const KernelSpace& space, int64_t choices,
                                  Delta delta) {
  const RowSet& pilot = run.split.pilot;
  const RowSet& counted = run.split.counted;
  RB_ASSIGN_OR_RETURN(
      const KernelFeatures coordinates,
      CoordinatesOn(run, space, pilot, PlacesIn(pilot, PriorLandmarks(run, space.settings))));
  RB_ASSIGN_OR_RETURN(const FeatureMatrix x,
                      ReadFeatures(space.features, run.examples.columns, counted.rows, run.work));
  Prior best;
  WeightFit fit;
  for (const Settings& settings : RegularizationPath(space.settings)) {
    RB_ASSIGN_OR_RETURN(fit, FitWeights(settings, {coordinates.view(), pilot.positive_count},
                                        fit.weights, Effort::kRough, nullptr, run.work));
    KernelRanker ranker = coordinates.RankerOf(fit.weights);
    RB_ASSIGN_OR_RETURN(const std::vector<double> scores,
                        ScoreFeatures(ranker, x.view(), run.work));
    const RankedRows ranked{.rows = {x.view(), counted.positive_count},
                            .scores = scores,
                            .kernel = space.kernel,
                            .geometry = {.norm = fit.weights.norm(), .prior_cosine = 1},
                            .has_prior = true,
                            .choices = choices};
    RB_ASSIGN_OR_RETURN(auto points, SearchPacBayes(ranked, delta, run.seed, run.work));
    const double score = 1 - BestOf(points).estimated_error;
    if (score < best.trial.score - 0.005) break;
    if (score <= best.trial.score) continue;
    best = {.space = &space,
            .trial = {settings, score},
            .ranker = std::move(ranker),
            .points = std::move(points),
            .log_term = PacBayesLogTerm(ranked, delta)};
  }
  return best;
}

// A shorter prior is cheaper to move away from, so the descent also starts from a few of those.
absl::StatusOr<WeightFit> MinimiseBound(const TrainingRun& run, const Prior& prior,
                                        const KernelFeatures& coordinates) {
  const RowSet& counted = run.split.counted;
  RB_ASSIGN_OR_RETURN(
      const FeatureMatrix x,
      ReadFeatures(prior.space->features, run.examples.columns, counted.rows, run.work));
  std::vector<RowPair> pairs = PairsOf({x.view(), counted.positive_count}, kDescentPairs,
                                       StreamFor(run.seed, SeedUse::kDescentPairs));
  RB_ASSIGN_OR_RETURN(const std::vector<double> distances,
                      PairDistances(x.view(), prior.space->kernel, pairs, run.work));
  const std::vector<uint32_t> places = PlacesIn(run.split.training, counted);
  for (RowPair& pair : pairs) pair = {places[pair.positive], places[pair.negative]};
  const BoundObjective objective{
      .coordinates = coordinates.view(),
      .pairs = pairs,
      .distances = distances,
      .prior_direction = coordinates.WeightsOf(prior.ranker.coefficients).normalized(),
      .log_term = prior.log_term,
      .rarer_count = 1.0 * std::min(counted.positive_count, counted.negative_count())};
  WeightFit best{.objective = HUGE_VAL};
  // Lengths beyond the one where the prior's own bound levels off only cost divergence.
  const double levelled = BestOf(prior.points).estimated_error * 1.05;
  size_t length = 0;
  while (prior.points[length].estimated_error > levelled) ++length;
  const size_t first = length - std::min(length, kDescentStarts - 2);
  const size_t last = std::min(first + kDescentStarts, prior.points.size() - 1);
  for (size_t index = first; index <= last; ++index) {
    run.Report("fitting", kTuningEnds, kFittingEnds, (index - first) / (last - first + 1.0));
    const PacBayesPoint& point = prior.points[index];
    RB_ASSIGN_OR_RETURN(WeightFit fit,
                        DescendBound(objective, point,
                                     point.posterior_length * objective.prior_direction, run.work));
    if (fit.objective < best.objective) best = std::move(fit);
  }
  return best;
}

}  // namespace

absl::StatusOr<AllRowsFit> FitOnAllRows(const TrainingRun& run, const Settings& settings,
                                        Delta delta) {
  RB_ASSIGN_OR_RETURN(const std::vector<KernelSpace> spaces, CandidateSpaces(run, settings));
  AllRowsFit result{.choices = 0};
  for (const KernelSpace& space : spaces)
    result.choices += RegularizationPath(space.settings).size();
  Prior prior;
  for (const KernelSpace& space : spaces) {
    run.Report("choosing a prior", 0, kTuningEnds, 1.0 * result.trials.size() / spaces.size());
    RB_ASSIGN_OR_RETURN(Prior candidate, BestPriorIn(run, space, result.choices, delta));
    result.trials.push_back(candidate.trial);
    if (candidate.trial.score > prior.trial.score) prior = std::move(candidate);
  }

  // The prior's landmarks come first, so that it is the same function in the larger span.
  const RowSet& training = run.split.training;
  std::vector<uint32_t> landmarks = PlacesIn(training, PriorLandmarks(run, settings));
  Random random = StreamFor(run.seed, SeedUse::kLandmarks);
  const size_t more = LandmarkCount(settings, training.size()) - landmarks.size();
  for (const uint32_t place : PlacesIn(training, Subsample(run.split.counted, more, random))) {
    landmarks.push_back(place);
  }
  RB_ASSIGN_OR_RETURN(const KernelFeatures coordinates,
                      CoordinatesOn(run, *prior.space, training, landmarks));

  Settings used = prior.trial.settings;
  if (used.learner == Learner::kSvm) used.minimize_bound = settings.minimize_bound.value_or(true);
  RB_ASSIGN_OR_RETURN(const WeightFit fit,
                      used.minimize_bound == true
                          ? MinimiseBound(run, prior, coordinates)
                          : FitWeights(used, {coordinates.view(), training.positive_count}, {},
                                       Effort::kFull, nullptr, run.work));
  KernelRanker ranker = coordinates.RankerOf(fit.weights);
  ranker.prior = prior.ranker.coefficients;
  ranker.prior.resize(ranker.coefficients.size());
  if (!ranker.is_linear()) used.landmarks = landmarks.size();
  result.fitted = {{prior.space->features, std::move(ranker)},
                   used,
                   fit.iterations,
                   fit.converged,
                   fit.objective};
  return result;
}

}  // namespace rankbound

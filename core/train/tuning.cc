#include "core/train/tuning.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/train/boost_learner.h"

namespace rankbound {
namespace {

constexpr size_t kTuningLandmarks = 384;
constexpr int kRoundsPerLook = 20;
constexpr int kRoundsWorthATie = 140;
constexpr int kMostTunedRounds = 1500;

// One fold's boosting so far, and its scores for the rows it is validated on.
struct FoldBoosting {
  std::unique_ptr<RankBoost> learner;
  std::vector<double> scores;
};

}  // namespace

absl::StatusOr<Trial> TuneInSpace(const TrainingRun& run, const Folds& folds,
                                  const KernelSpace& space) {
  const size_t landmarks =
      std::min(kTuningLandmarks, LandmarkCount(space.settings, run.split.training.size()));
  RB_ASSIGN_OR_RETURN(const KernelFeatures coordinates,
                      CoordinatesOf(run, space, folds.rows, landmarks));
  const FeatureView all = coordinates.view();
  std::vector<FeatureMatrix> fitted_rows(folds.folds.size());
  for (size_t fold = 0; fold < fitted_rows.size(); ++fold) {
    RB_ASSIGN_OR_RETURN(fitted_rows[fold],
                        FeatureMatrix::Select(all, folds.folds[fold].fitted.rows, run.work));
  }
  std::vector<Vector> weights(folds.folds.size());
  Trial best{.score = -HUGE_VAL};
  int failures = 0;
  for (const Settings& settings : RegularizationPath(space.settings)) {
    const auto validate = [&](size_t index) -> absl::StatusOr<double> {
      const Fold& fold = folds.folds[index];
      RB_ASSIGN_OR_RETURN(
          WeightFit fit,
          FitWeights(settings, {fitted_rows[index].view(), fold.fitted.positive_count},
                     std::move(weights[index]), Effort::kRough, nullptr, run.work));
      weights[index] = std::move(fit.weights);
      std::vector<double> scores;
      for (const uint32_t row : fold.validation.rows) {
        scores.push_back(Dot(all.row(row), AsSpan(weights[index])));
      }
      return ValidationScore(settings, scores, fold.validation.positive_count, run.work);
    };
    RB_ASSIGN_OR_RETURN(const double score, MeanOverFolds(folds.folds.size(), validate));
    if (score > best.score) {
      best = {settings, score};
      failures = 0;
    } else if (++failures == 2 || best.score - score > (1 - best.score) / 10) {
      break;
    }
  }
  return best;
}

absl::StatusOr<Trial> TuneRounds(const TrainingRun& run, const Folds& folds,
                                 std::span<const Feature> features, const Settings& candidate) {
  const auto& columns = run.examples.columns;
  RB_ASSIGN_OR_RETURN(const FeatureReader reader, FeatureReader::Create(features, columns));
  RB_ASSIGN_OR_RETURN(const BinnedFeatures binned,
                      BinnedFeatures::Create(reader, folds.rows.rows, run.work));
  RB_ASSIGN_OR_RETURN(const FeatureMatrix x,
                      ReadFeatures(features, columns, folds.rows.rows, run.work));
  std::vector<FoldBoosting> states(folds.folds.size());
  for (size_t fold = 0; fold < states.size(); ++fold) {
    RB_ASSIGN_OR_RETURN(states[fold].learner,
                        RankBoost::Create(binned, folds.folds[fold].fitted,
                                          BoostOptionsOf(candidate, run.seed + fold), run.work));
    states[fold].scores.resize(folds.folds[fold].validation.size());
  }
  const auto advance = [&](size_t fold) -> absl::StatusOr<double> {
    const RowSet& validation = folds.folds[fold].validation;
    std::vector<double>& scores = states[fold].scores;
    for (int round = 0; round < kRoundsPerLook; ++round) {
      RB_RETURN_IF_ERROR(run.work.Check());
      const Tree tree = states[fold].learner->NextTree();
      for (size_t place = 0; place < scores.size(); ++place) {
        scores[place] += tree.Value(x.view().row(validation.rows[place]));
      }
    }
    return ValidationScore(candidate, scores, validation.positive_count, run.work);
  };
  Trial best{candidate, -HUGE_VAL};
  int best_rounds = 0;
  for (int rounds = kRoundsPerLook;
       rounds <= std::min(kMostTunedRounds, best_rounds * 5 / 4 + 4 * kRoundsPerLook);
       rounds += kRoundsPerLook) {
    RB_ASSIGN_OR_RETURN(const double score, MeanOverFolds(states.size(), advance));
    // Once the validation rows are all in order, further rounds still widen the margins.
    if (score < best.score || (score == best.score && rounds > kRoundsWorthATie)) continue;
    best.score = score;
    best_rounds = rounds;
  }
  // The final fit sees more rows than a fold did, and so overfits later.
  const double growth = run.split.training.size() / (0.75 * folds.rows.size());
  best.settings.rounds = std::min<int>(best_rounds * std::sqrt(growth), 2 * kMostTunedRounds);
  return best;
}

}  // namespace rankbound

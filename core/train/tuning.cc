#include "core/train/tuning.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include <deque>
#include "core/base/status.h"
#include "core/train/boost_learner.h"
#include "core/train/design.h"
#include "core/train/value_tables.h"

namespace rankbound {
namespace {

constexpr size_t kTuningLandmarks = 384;
constexpr int kRoundsPerLook = 20;
constexpr int kRoundsWorthATie = 140;
constexpr int kMostTunedRounds = 1500;

// One fold's fits along a path.
struct FoldFitting {
  std::unique_ptr<Design> fitted;
  std::vector<double> row_weights;
  Vector weights;
};

// One fold's boosting so far, and the features of the rows that it is validated on.
struct FoldBoosting {
  std::shared_ptr<const BinnedFeatures> binned;
  std::unique_ptr<RankBoost> learner;
  FeatureMatrix validation;
};

std::vector<double> CentredValidationScores(const Fold& fold, std::span<const float> scores) {
  double middle = 0;
  for (size_t place = 0; place < fold.fitted.size(); ++place) {
    const bool positive = place < fold.fitted.positive_count;
    middle += scores[fold.fitted.rows[place]] /
              (2.0 * (positive ? fold.fitted.positive_count : fold.fitted.negative_count()));
  }
  std::vector<double> centred;
  for (const uint32_t row : fold.validation.rows) centred.push_back(scores[row] - middle);
  return centred;
}

absl::StatusOr<double> ScoreOfFold(const TrainingRun& run, const Folds& folds, size_t index,
                                   const Settings& settings, std::span<const double> scores) {
  const RowSet& validation = folds.folds[index].validation;
  return ValidationScore(settings, scores, validation.positive_count, run.work,
                         WeightsAt(folds, validation));
}

absl::StatusOr<std::vector<FoldBoosting>> StartBoosting(const TrainingRun& run, const Folds& folds,
                                                        std::span<const Feature> features,
                                                        const Settings& candidate) {
  std::vector<FoldBoosting> states;
  for (const Fold& fold : folds.folds) {
    RankBoostOptions options = BoostOptionsOf(candidate, run.seed + states.size());
    options.signs = SignsOf(features, candidate);
    options.row_weights = folds.weights;
    FoldBoosting& state = states.emplace_back();
    const std::vector<Feature> own = FeaturesOfFold(features, fold);
    if (fold.tables.empty()) state.binned = states.front().binned;
    if (state.binned == nullptr) {
      RB_ASSIGN_OR_RETURN(const FeatureReader reader,
                          FeatureReader::Create(own, run.examples.columns));
      RB_ASSIGN_OR_RETURN(BinnedFeatures binned,
                          BinnedFeatures::Create(reader, folds.rows.rows, run.work));
      state.binned = std::make_shared<BinnedFeatures>(std::move(binned));
    }
    RB_ASSIGN_OR_RETURN(state.learner,
                        RankBoost::Create(*state.binned, fold.fitted, options, run.work));
    std::vector<uint32_t> rows;
    for (const uint32_t place : fold.validation.rows) rows.push_back(folds.rows.rows[place]);
    RB_ASSIGN_OR_RETURN(state.validation, ReadFeatures(own, run.examples.columns, rows, run.work));
  }
  return states;
}

// `best_by_look` never falls. Each doubling of the rounds gains less than the one before, so twice
// the last such gain is taken for all that is left.
bool IsHopeless(std::span<const double> best_by_look, double to_beat) {
  if (best_by_look.size() < 4) return false;
  const double gain = best_by_look.back() - best_by_look[best_by_look.size() / 2 - 1];
  return best_by_look.back() + 2 * gain < to_beat;
}

}  // namespace

absl::StatusOr<Trial> TunePath(const TrainingRun& run, const Folds& folds,
                               std::span<const Design* const> designs,
                               std::span<const Settings> path, std::span<const int8_t> signs) {
  const auto design_of = [&](size_t fold) -> const Design& {
    return *designs[fold % designs.size()];
  };
  std::vector<FoldFitting> states;
  for (const Fold& fold : folds.folds) {
    const Design& x = design_of(states.size());
    RB_ASSIGN_OR_RETURN(std::unique_ptr<Design> fitted, x.Select(fold.fitted.rows, run.work));
    states.push_back({std::move(fitted), WeightsAt(folds, fold.fitted)});
  }
  Trial best{.score = -HUGE_VAL};
  int failures = 0;
  for (const Settings& settings : path) {
    std::vector<std::vector<double>> fold_scores(states.size());
    const auto validate = [&](size_t index) -> absl::StatusOr<double> {
      const Fold& fold = folds.folds[index];
      FoldFitting& state = states[index];
      RB_ASSIGN_OR_RETURN(
          WeightFit fit,
          FitWeights(settings,
                     {*state.fitted, fold.fitted.positive_count, state.row_weights, signs},
                     std::move(state.weights), Effort::kRough, nullptr, run.work));
      state.weights = std::move(fit.weights);
      const Design& x = design_of(index);
      std::vector<float> scores(x.rows());
      RB_RETURN_IF_ERROR(x.Multiply(state.weights, scores, run.work));
      fold_scores[index] = CentredValidationScores(fold, scores);
      return ScoreOfFold(run, folds, index, settings, fold_scores[index]);
    };
    RB_ASSIGN_OR_RETURN(const double score, MeanOverFolds(states.size(), validate));
    if (score > best.score) {
      best = {settings, score, std::move(fold_scores)};
      failures = 0;
    } else if (++failures == 2 || best.score - score > (1 - best.score) / 50) {
      break;
    }
  }
  return best;
}

absl::StatusOr<Trial> TuneInSpace(const TrainingRun& run, const Folds& folds,
                                  const KernelSpace& space) {
  size_t landmarks = LandmarkCount(space.settings, run.split.training.size());
  landmarks = std::min(kTuningLandmarks, landmarks);
  std::deque<KernelFeatures> coordinates;
  std::vector<std::unique_ptr<Design>> owned;
  std::vector<const Design*> designs;
  for (const Fold& fold : folds.folds) {
    if (fold.tables.empty() && !designs.empty()) break;
    const KernelSpace own{space.settings, FeaturesOfFold(space.features, fold), space.kernel};
    RB_ASSIGN_OR_RETURN(coordinates.emplace_back(), CoordinatesOf(run, own, folds.rows, landmarks));
    RB_ASSIGN_OR_RETURN(owned.emplace_back(),
                        DesignFor(space.settings, coordinates.back().view(), run.work));
    designs.push_back(owned.back().get());
  }
  return TunePath(run, folds, designs, RegularizationPath(space.settings),
                  SignsOf(space.features, space.settings));
}

absl::StatusOr<Trial> TuneRounds(const TrainingRun& run, const Folds& folds,
                                 std::span<const Feature> features, const Settings& candidate,
                                 double to_beat) {
  RB_ASSIGN_OR_RETURN(const std::vector<FoldBoosting> states,
                      StartBoosting(run, folds, features, candidate));
  std::vector<std::vector<double>> scores(states.size());
  const auto advance = [&](size_t fold) -> absl::StatusOr<double> {
    const FeatureView x = states[fold].validation.view();
    scores[fold].resize(x.rows);
    for (int round = 0; round < candidate.rounds.value_or(kRoundsPerLook); ++round) {
      RB_RETURN_IF_ERROR(run.work.Check());
      const Tree tree = states[fold].learner->NextTree();
      for (size_t row = 0; row < x.rows; ++row) scores[fold][row] += tree.Value(x.row(row));
    }
    return ScoreOfFold(run, folds, fold, candidate, scores[fold]);
  };
  if (candidate.rounds) {
    RB_ASSIGN_OR_RETURN(const double score, MeanOverFolds(states.size(), advance));
    return Trial{candidate, score, std::move(scores)};
  }

  Trial best{candidate, -HUGE_VAL};
  int best_rounds = 0;
  std::vector<double> best_by_look;
  for (int rounds = kRoundsPerLook;
       rounds <= std::min(kMostTunedRounds, best_rounds * 5 / 4 + 4 * kRoundsPerLook) &&
       !IsHopeless(best_by_look, to_beat);
       rounds += kRoundsPerLook) {
    RB_ASSIGN_OR_RETURN(const double score, MeanOverFolds(states.size(), advance));
    // Once the validation rows are all in order, further rounds still widen the margins.
    if (score > best.score || (score == best.score && rounds <= kRoundsWorthATie)) {
      best = {candidate, score, scores};
      best_rounds = rounds;
    }
    best_by_look.push_back(best.score);
  }
  // The final fit sees more rows than a fold did, and so overfits later.
  const double growth = run.split.training.size() / (0.75 * folds.rows.size());
  best.settings.rounds = std::min<int>(best_rounds * std::sqrt(growth), 2 * kMostTunedRounds);
  return best;
}

}  // namespace rankbound

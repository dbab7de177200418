#include "core/drift/shift_ranker.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <variant>

#include "absl/cleanup/cleanup.h"
#include "core/base/status.h"
#include "core/certify/streams.h"
#include "core/model/explanation.h"
#include "core/model/preprocessing.h"
#include "core/model/scoring.h"
#include "core/train/boost_learner.h"
#include "core/train/folds.h"
#include "core/train/tuning.h"

namespace rankbound {
namespace {

constexpr size_t kMostTrainingCells = 3'000'000;
constexpr size_t kLeastCapOnRows = 2000;
constexpr size_t kFeaturesOfAColumn = 64;
constexpr size_t kRowsForImportances = 10'000;
constexpr double kLeastShareOfAPair = 0.1;

Settings Boosting(int depth, int rounds, double learning_rate) {
  return {.learner = Learner::kRankBoost,
          .depth = depth,
          .rounds = rounds,
          .learning_rate = learning_rate,
          .feature_share = 1};
}

// The rounds are fixed, so that scoring a million rows takes a known time.
absl::StatusOr<Settings> BestBoosting(const TrainingRun& run, std::span<const Feature> features) {
  const std::vector<Settings> from_the_simplest = {Boosting(1, 8, 0.4), Boosting(1, 60, 0.3),
                                                   Boosting(3, 30, 0.2), Boosting(5, 40, 0.25)};
  const Folds folds = MakeFolds(run);
  if (folds.folds.empty()) return from_the_simplest.front();
  // A gain that is well within the noise does not pay for a slower ranker.
  const double least_gain = 0.3 / std::sqrt(static_cast<double>(folds.rows.size()));
  const Settings* best = &from_the_simplest.front();
  double best_auc = 0;
  for (const Settings& candidate : from_the_simplest) {
    const absl::StatusOr<Trial> trial = TuneRounds(run, folds, features, candidate);
    RB_RETURN_IF_ERROR(trial.status());
    if (trial->score <= best_auc + least_gain) continue;
    best = &candidate;
    best_auc = trial->score;
  }
  return *best;
}

// Scoring reads every feature of a model, and the trees use few of the categories.
void DropUnusedFeatures(Model& model) {
  std::map<uint32_t, uint32_t> places = {{0, 0}};  // A leaf names the first.
  std::vector<Feature> used = {model.features.front()};
  for (Tree& tree : std::get<TreeRanker>(model.ranker).trees) {
    for (TreeNode& node : tree.nodes) {
      const auto [place, is_new] = places.try_emplace(node.feature, used.size());
      if (is_new) used.push_back(model.features[node.feature]);
      node.feature = place->second;
    }
  }
  model.features = std::move(used);
}

// A column's part in the gap between the two tables' mean scores, less its standard error. It is
// taken on held-out rows, where what the trees learnt of noise opens no gap.
absl::StatusOr<std::map<std::string, double>> SharesOfTheGap(const Model& model,
                                                             const Examples& stacked,
                                                             const RowSet& holdout, Random& random,
                                                             Work& work) {
  const RowSet rows = Subsample(holdout, kRowsForImportances, random);
  RB_ASSIGN_OR_RETURN(const FeatureMatrix x,
                      ReadFeatures(model.features, stacked.columns, rows.rows, work));
  const Explainer explainer(model);
  const size_t width = explainer.columns().size();
  std::vector<double> gaps(width);
  std::vector<double> variances(width);
  const auto weight_of = [&](size_t place) {
    return stacked.weights.empty() ? 1 : stacked.weights[rows.rows[place]];
  };
  std::array<double, 2> totals = {0, 0};
  for (size_t place = 0; place < rows.size(); ++place)
    totals[place < rows.positive_count] += weight_of(place);
  for (size_t place = 0; place < rows.size(); ++place) {
    const double factor = weight_of(place) / (place < rows.positive_count ? totals[1] : -totals[0]);
    const std::vector<double> effects = explainer.EffectsOn(x.view().row(place));
    for (size_t column = 0; column < width; ++column) {
      gaps[column] += factor * effects[column];
      variances[column] += std::pow(factor * effects[column], 2);
    }
  }
  double total = 0;
  for (size_t column = 0; column < width; ++column)
    total += gaps[column] = std::max(0.0, gaps[column] - std::sqrt(variances[column]));
  std::map<std::string, double> shares;
  for (size_t column = 0; column < width && total > 0; ++column)
    shares[explainer.columns()[column]] = gaps[column] / total;
  return shares;
}

// No file's column has it, since a name is valid UTF-8.
std::string NameOfPair(size_t place) { return "\xFF" + std::to_string(place); }

}  // namespace

absl::StatusOr<ShiftRanking> RankByTable(Examples& stacked, const Split& split, uint64_t seed,
                                         Work& work) {
  Random random = StreamFor(seed, SeedUse::kShiftTraining);
  Split part{.training = Subsample(split.training, kMostShiftTrainingRows, random)};
  const auto varies = [&](const Column& column) {
    return !IsConstantIn(column, part.training.rows);
  };
  if (std::ranges::none_of(stacked.columns, varies))
    return ShiftRanking{std::vector<double>(split.holdout.size()), part.training.size()};

  RB_ASSIGN_OR_RETURN(const std::vector<ChangedPair> pairs,
                      FindChangedPairs(stacked.columns, part.training, work));
  const absl::Cleanup drop_pairs = [&stacked, own = stacked.columns.size()] {
    stacked.columns.resize(own);
  };
  for (size_t place = 0; place < pairs.size(); ++place) {
    RB_ASSIGN_OR_RETURN(Column evidence, EvidenceOfPair(pairs[place], stacked.columns, work));
    stacked.columns.emplace_back(std::move(evidence)).name = NameOfPair(place);
  }

  const TrainProgress unwatched;
  const TrainingRun run{stacked, part, seed, unwatched, work};
  RB_ASSIGN_OR_RETURN(std::vector<Feature> features, TreeFeatures(run));
  KeepFirstFeaturesOfEachColumn(kFeaturesOfAColumn, features);
  part.training = Subsample(
      part.training, std::max(kMostTrainingCells / features.size(), kLeastCapOnRows), random);
  RB_ASSIGN_OR_RETURN(const Settings settings, BestBoosting(run, features));
  RB_ASSIGN_OR_RETURN(Fitted fitted, FitTreeRanker(run, std::move(features), settings));

  ShiftRanking ranking{.training_rows = part.training.size()};
  DropUnusedFeatures(fitted.model);
  RB_ASSIGN_OR_RETURN(ranking.importances,
                      SharesOfTheGap(fitted.model, stacked, split.holdout, random, work));
  for (size_t place = 0; place < pairs.size(); ++place) {
    const auto own = ranking.importances.extract(NameOfPair(place));
    const double share = own ? own.mapped() : 0;
    for (const Feature& feature : pairs[place].features)
      ranking.importances[feature.column] += share / 2;
    if (share >= kLeastShareOfAPair) ranking.pairs.push_back(pairs[place]);
  }
  RB_RETURN_IF_ERROR(work.Reserve(sizeof(double) * split.holdout.size(), "the held-out scores"));
  RB_ASSIGN_OR_RETURN(ranking.holdout_scores,
                      ScoreRows(fitted.model, stacked.columns, split.holdout.rows, work));
  return ranking;
}

}  // namespace rankbound

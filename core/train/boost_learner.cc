#include "core/train/boost_learner.h"

#include <memory>

#include "core/base/status.h"
#include "core/train/value_tables.h"

namespace rankbound {

std::vector<Settings> BoostCandidates(const Settings& settings) {
  const std::vector<int> depths = settings.learner == Learner::kAuto
                                      ? std::vector{3, 6}
                                      : std::vector{settings.depth.value_or(1)};
  std::vector<Settings> candidates;
  for (const int depth : depths) {
    Settings& candidate = candidates.emplace_back(settings);
    candidate.learner = Learner::kRankBoost;
    candidate.depth = depth;
    candidate.learning_rate = settings.learning_rate.value_or(depth == 1 ? 0.5 : 0.1);
    candidate.feature_share = settings.feature_share.value_or(depth == 1 ? 1 : 0.5);
  }
  return candidates;
}

RankBoostOptions BoostOptionsOf(const Settings& candidate, uint64_t seed) {
  return {.depth = *candidate.depth,
          .learning_rate = *candidate.learning_rate,
          .feature_share = *candidate.feature_share,
          .seed = seed,
          .max_features = candidate.max_features};
}

absl::StatusOr<std::vector<Feature>> TreeFeatures(const TrainingRun& run) {
  return FeaturesOfRun(run, run.split.training, Scaling::kRobust);
}

absl::StatusOr<Fitted> FitTreeRanker(const TrainingRun& run, std::vector<Feature> features,
                                     const Settings& settings) {
  const RowSet& rows = run.split.training;
  RB_ASSIGN_OR_RETURN(const FeatureReader reader,
                      FeatureReader::Create(features, run.examples.columns));
  RB_ASSIGN_OR_RETURN(const BinnedFeatures x, BinnedFeatures::Create(reader, rows.rows, run.work));
  RankBoostOptions options = BoostOptionsOf(settings, run.seed);
  options.signs = SignsOf(features, settings);
  options.row_weights = WeightsOfRows(run.examples, rows.rows);
  RB_ASSIGN_OR_RETURN(
      const std::unique_ptr<RankBoost> learner,
      RankBoost::Create(x, FirstRows(rows.size(), rows.positive_count), options, run.work));
  TreeRanker ranker;
  for (int round = 0; round < *settings.rounds; ++round) {
    RB_RETURN_IF_ERROR(run.work.Check());
    run.Report("fitting", kTuningEnds, kFittingEnds, static_cast<double>(round) / *settings.rounds);
    const Tree& tree = ranker.trees.emplace_back(learner->NextTree());
    RB_RETURN_IF_ERROR(run.work.Reserve(tree.nodes.capacity() * sizeof(TreeNode), "the trees"));
  }
  return Fitted{.model = {std::move(features), std::move(ranker)},
                .settings = settings,
                .iterations = *settings.rounds,
                .objective = learner->loss()};
}

}  // namespace rankbound

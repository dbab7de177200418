#include "core/train/contest.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "core/base/status.h"
#include "core/train/boost_learner.h"
#include "core/train/tuning.h"

namespace rankbound {
namespace {

// Beyond this many features, all rows lie about equally far apart and an RBF kernel acts as a
// costly linear one. Trees then use only the most promising features.
constexpr size_t kManyFeatures = 500;
constexpr int kScreenedFeatures = 100;
// On a table of so few cells every candidate is cheap, and one trial says little about the others.
constexpr size_t kFewCells = 30'000;
// A family stays in if its share of misranked pairs is at most this many times the leader's.
constexpr double kContendingErrorRatio = 1.3;

bool HasNumberFeature(const KernelSpace& space) {
  return std::any_of(space.features.begin(), space.features.end(),
                     [](const Feature& feature) { return feature.kind == FeatureKind::kNumber; });
}

class Contest {
 public:
  Contest(const TrainingRun& run, const Folds& folds, const Candidates& candidates)
      : run_(run), folds_(folds), candidates_(candidates), spaces_(candidates.spaces) {}

  absl::StatusOr<ContestResult> Hold() {
    const size_t first_tree = spaces_.size();
    const bool is_small = !spaces_.empty() &&
                          folds_.rows.size() * spaces_[0].features.size() <= kFewCells &&
                          folds_.rows.size() <= 1000;
    for (size_t index = 0; index < spaces_.size(); ++index) {
      if (is_small || IsLinear(index)) RB_RETURN_IF_ERROR(Try(index));
    }
    const double linear_score = is_small ? -HUGE_VAL : BestScore();
    std::optional<size_t> curved = FirstCurvedSpace();
    if (first_tree < candidates_.size()) RB_RETURN_IF_ERROR(Try(first_tree));
    if (curved) RB_RETURN_IF_ERROR(Try(*curved));

    const auto contends = [&](size_t index) {
      const double score = result_.trials[index].score;
      return score > linear_score &&
             (index == result_.winner || 1 - score <= kContendingErrorRatio * (1 - BestScore()));
    };
    for (size_t index = first_tree + 1; index < candidates_.size() && contends(first_tree); ++index)
      RB_RETURN_IF_ERROR(Try(index));
    if (curved && contends(*curved)) RB_RETURN_IF_ERROR(RefineKernel(*curved));
    return std::move(result_);
  }

 private:
  bool IsLinear(size_t space) const { return spaces_[space].kernel.kind == KernelKind::kLinear; }
  double BestScore() const {
    return result_.trials.empty() ? -HUGE_VAL : result_.trials.at(result_.winner).score;
  }

  // The spaces of each scaling stand together, with their kernels in the same order.
  size_t SpacesPerScaling() const {
    return std::count_if(spaces_.begin(), spaces_.end(), [&](const KernelSpace& space) {
      return space.settings.scaling == spaces_[0].settings.scaling;
    });
  }

  // In the scaling that has done best so far.
  std::optional<size_t> FirstCurvedSpace() const {
    if (spaces_.empty()) return std::nullopt;
    for (size_t index = result_.winner - result_.winner % SpacesPerScaling();
         index < spaces_.size(); ++index) {
      if (!IsLinear(index)) return index;
    }
    return std::nullopt;
  }

  // Tries other parameters until one is better, and then that kernel in the other scaling.
  absl::Status RefineKernel(size_t first) {
    const size_t count = SpacesPerScaling();
    size_t best = first;
    for (size_t index = first + 1; index % count != 0 && best == first; ++index) {
      RB_RETURN_IF_ERROR(Try(index));
      if (result_.trials[index].score > result_.trials[best].score) best = index;
    }
    return Try((best + count) % spaces_.size());
  }

  // Spaces come before trees, and the first of equals wins: the kernel bounds apply to them.
  absl::Status Try(size_t index) {
    if (result_.trials.contains(index)) return absl::OkStatus();
    run_.Report("tuning", 0, kTuningEnds,
                static_cast<double>(result_.trials.size()) / candidates_.size());
    const double to_beat = BestScore();
    RB_ASSIGN_OR_RETURN(Trial trial,
                        index < spaces_.size()
                            ? TuneInSpace(run_, folds_, spaces_[index])
                            : TuneRounds(run_, folds_, candidates_.tree_features,
                                         candidates_.boosted[index - spaces_.size()], to_beat));
    if (trial.score > to_beat || (trial.score == to_beat && index < result_.winner))
      result_.winner = index;
    result_.trials.emplace(index, std::move(trial));
    return absl::OkStatus();
  }

  const TrainingRun& run_;
  const Folds& folds_;
  const Candidates& candidates_;
  const std::vector<KernelSpace>& spaces_;
  ContestResult result_;
};

}  // namespace

absl::StatusOr<Candidates> Candidates::Of(const TrainingRun& run, const Settings& settings) {
  Candidates candidates;
  const bool is_auto = settings.learner == Learner::kAuto;
  if (settings.learner != Learner::kRankBoost) {
    // The list follows from the settings and the pilot rows alone, as the training bounds need.
    RB_ASSIGN_OR_RETURN(candidates.spaces, CandidateSpaces(run, settings));
    const std::optional<Scaling> first_scaling = candidates.spaces[0].settings.scaling;
    std::erase_if(candidates.spaces, [&](const KernelSpace& space) {
      return (space.settings.scaling != first_scaling && !HasNumberFeature(space)) ||
             (is_auto && space.features.size() > kManyFeatures &&
              space.kernel.kind != KernelKind::kLinear);
    });
  }
  if (settings.learner == Learner::kRankBoost || is_auto) {
    candidates.boosted = BoostCandidates(settings);
    RB_ASSIGN_OR_RETURN(candidates.tree_features, TreeFeatures(run));
    for (Settings& boosted : candidates.boosted) {
      if (is_auto && candidates.tree_features.size() > kManyFeatures)
        boosted.max_features = kScreenedFeatures;
    }
  }
  return candidates;
}

absl::StatusOr<ContestResult> HoldContest(const TrainingRun& run, const Folds& folds,
                                          const Candidates& candidates) {
  return Contest(run, folds, candidates).Hold();
}

}  // namespace rankbound

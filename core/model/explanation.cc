#include "core/model/explanation.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "core/base/status.h"
#include "core/model/sparse_scorer.h"

namespace rankbound {
namespace {

void AddProducts(double value, const LandmarkFeature& feature, std::span<double> sums) {
  for (size_t at = 0; at < sums.size(); ++at) sums[at] += value * feature.cells[at];
}

// `mean_effects` has one for each column.
std::vector<Importance> Ranked(std::vector<ColumnEffect> mean_effects,
                               absl::FunctionRef<std::string(uint32_t)> name_of) {
  double total = 0;
  for (const ColumnEffect& each : mean_effects) total += each.effect;
  std::stable_sort(mean_effects.begin(), mean_effects.end(),
                   [](ColumnEffect a, ColumnEffect b) { return a.effect > b.effect; });
  mean_effects.resize(std::min(mean_effects.size(), kMostImportances));
  std::vector<Importance> importances;
  for (const auto [column, effect] : mean_effects)
    importances.push_back({name_of(column), total > 0 ? effect / total : 0, effect});
  return importances;
}

std::vector<Importance> SparseImportances(const Model& model, const SparseRows& table,
                                          const RowSet& rows) {
  struct Tally {
    double sum = 0;
    double count = 0;
    double distance = 0;
  };
  const RowSet some = EvenlySpaced(rows, 10'000);
  const double size = some.size();
  absl::flat_hash_map<uint32_t, Tally> tallies;
  for (const uint32_t row : some.rows) {
    for (const auto [column, value] : table.row(row)) {
      Tally& tally = tallies[column];
      tally.sum += value;
      ++tally.count;
    }
  }
  for (const uint32_t row : some.rows) {
    for (const auto [column, value] : table.row(row)) {
      Tally& tally = tallies[column];
      tally.distance += std::abs(value - tally.sum / size);
    }
  }
  const SparseScorer scorer(model);
  std::vector<ColumnEffect> effects;
  for (const auto& [column, tally] : tallies) {
    const double of_zeros = (size - tally.count) * std::abs(tally.sum / size);
    effects.push_back(
        {column, std::abs(scorer.CoefficientOf(column)) * (tally.distance + of_zeros) / size});
  }
  std::sort(effects.begin(), effects.end(),
            [](ColumnEffect a, ColumnEffect b) { return a.column < b.column; });
  return Ranked(std::move(effects), [](uint32_t column) { return std::to_string(column); });
}

}  // namespace

Explainer::Explainer(const Model& model)
    : model_(model), typical_(TypicalFeatures(model.features)) {
  absl::flat_hash_map<std::string_view, uint32_t> places;
  for (const Feature& feature : model.features) {
    const auto [place, is_new] = places.try_emplace(feature.column, columns_.size());
    if (is_new) {
      columns_.push_back(feature.column);
      features_of_.emplace_back();
    }
    features_of_[place->second].push_back(column_of_.size());
    column_of_.push_back(place->second);
  }
  const KernelRanker* ranker = model.kernel_ranker();
  if (ranker == nullptr || ranker->is_linear()) return;
  const FeatureView landmarks = ranker->landmark_rows();
  for (size_t feature = 0; feature < landmarks.width; ++feature) {
    LandmarkFeature& own = landmarks_.emplace_back();
    for (size_t row = 0; row < landmarks.rows; ++row)
      own.cells.push_back(landmarks.row(row)[feature]);
    if (own.cells.empty()) continue;
    const auto [least, most] = std::ranges::minmax(own.cells);
    own.middle = (static_cast<double>(least) + most) / 2;
    own.reach = most - own.middle;
  }
}

size_t Explainer::operations_per_row() const {
  constexpr size_t kPerKernelValue = 16;
  constexpr size_t kPerTree = 100;
  const KernelRanker* ranker = model_.kernel_ranker();
  const size_t reading = 8 * typical_.size();
  if (ranker == nullptr)
    return reading + kPerTree * std::get<TreeRanker>(model_.ranker).trees.size();
  return ranker->is_linear() ? reading
                             : ranker->coefficients.size() *
                                   (2 * typical_.size() + kPerKernelValue * columns_.size());
}

std::vector<double> Explainer::EffectsOn(std::span<const float> x) const {
  std::vector<double> effects(columns_.size());
  const KernelRanker* ranker = model_.kernel_ranker();
  if (ranker == nullptr) {
    for (const Tree& tree : std::get<TreeRanker>(model_.ranker).trees)
      AddTreeEffects(tree, x, effects);
  } else if (!ranker->is_linear()) {
    AddKernelEffects(*ranker, x, effects);
  } else {
    for (size_t feature = 0; feature < x.size(); ++feature) {
      effects[column_of_[feature]] +=
          ranker->coefficients[feature] * (static_cast<double>(x[feature]) - typical_[feature]);
    }
  }
  return effects;
}

// Both kernels are functions of a sum over the features, of which a column changes few terms.
void Explainer::AddKernelEffects(const KernelRanker& ranker, std::span<const float> x,
                                 std::span<double> effects) const {
  std::optional<RbfRow> rbf;
  std::vector<double> products;
  if (ranker.kernel.kind == KernelKind::kRbf) {
    rbf.emplace(x, landmarks_, ranker.coefficients, ranker.kernel.gamma);
  } else {
    products.resize(ranker.coefficients.size());
    for (size_t feature = 0; feature < x.size(); ++feature)
      AddProducts(x[feature], landmarks_[feature], products);
  }
  std::vector<CellChange> changes;
  const auto score_after_changes = [&] {
    if (rbf) return rbf->ScoreAfter(changes);
    std::vector<double> sums = products;
    for (const CellChange& change : changes)
      AddProducts(change.to - change.from, *change.feature, sums);
    for (double& sum : sums) sum = ranker.kernel.Power(sum);
    return Dot<double, double>(sums, ranker.coefficients);
  };
  const double score = score_after_changes();
  for (size_t column = 0; column < effects.size(); ++column) {
    changes.clear();
    for (const uint32_t feature : features_of_[column]) {
      if (x[feature] != typical_[feature])
        changes.push_back({&landmarks_[feature], x[feature], typical_[feature]});
    }
    if (!changes.empty()) effects[column] = score - score_after_changes();
  }
}

// A typical value matters only where it first takes the row off its own path.
void Explainer::AddTreeEffects(const Tree& tree, std::span<const float> x,
                               std::span<double> effects) const {
  constexpr uint32_t kNoColumn = UINT32_MAX;
  const auto child = [&](const TreeNode* node, uint32_t replaced) {
    const float value =
        column_of_[node->feature] == replaced ? typical_[node->feature] : x[node->feature];
    return &tree.nodes[value <= node->threshold ? node->left : node->right];
  };
  const double own = tree.Value(x);
  absl::InlinedVector<uint32_t, 16> done;
  for (const TreeNode* node = tree.nodes.data(); node->left != 0; node = child(node, kNoColumn)) {
    const uint32_t column = column_of_[node->feature];
    const TreeNode* other = child(node, column);
    if (other == child(node, kNoColumn) ||
        std::find(done.begin(), done.end(), column) != done.end())
      continue;
    done.push_back(column);
    while (other->left != 0) other = child(other, column);
    effects[column] += own - other->value;
  }
}

void KeepMainReasons(size_t count, ReasonsFor direction, std::vector<ColumnEffect>& effects) {
  const auto strength = [direction](ColumnEffect each) {
    return direction == ReasonsFor::kEither ? std::abs(each.effect)
           : direction == ReasonsFor::kHigh ? each.effect
                                            : -each.effect;
  };
  std::erase_if(effects, [&](ColumnEffect each) { return !(strength(each) > 0); });
  const auto last = effects.begin() + static_cast<ptrdiff_t>(std::min(count, effects.size()));
  std::partial_sort(effects.begin(), last, effects.end(), [&](ColumnEffect a, ColumnEffect b) {
    return std::pair(strength(b), a.column) < std::pair(strength(a), b.column);
  });
  effects.erase(last, effects.end());
}

absl::StatusOr<std::vector<Importance>> ImportancesOf(const Model& model, const Examples& examples,
                                                      const RowSet& rows, Work& work) {
  if (model.is_sparse() && examples.sparse) return SparseImportances(model, *examples.sparse, rows);
  constexpr size_t kMostOperations = 100'000'000;
  const Explainer explainer(model);
  const size_t width = explainer.columns().size();
  const RowSet some = EvenlySpaced(
      rows, std::clamp<size_t>(kMostOperations / explainer.operations_per_row(), 100, 2000));
  RB_ASSIGN_OR_RETURN(const FeatureMatrix x,
                      ReadFeatures(model.features, examples.columns, some.rows, work));
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(sizeof(double) * width * some.size(), "the importances"));
  std::vector<std::vector<double>> by_row(some.size());
  RB_RETURN_IF_ERROR(InterruptibleRanges(some.size(), RowsPerTask(explainer.operations_per_row()),
                                         work, [&](size_t begin, size_t end) {
                                           for (size_t row = begin; row < end; ++row)
                                             by_row[row] = explainer.EffectsOn(x.view().row(row));
                                         }));
  std::vector<ColumnEffect> distances;
  for (uint32_t column = 0; column < width; ++column) {
    double sum = 0;
    for (const std::vector<double>& effects : by_row) sum += effects[column];
    double distance = 0;
    for (const std::vector<double>& effects : by_row)
      distance += std::abs(effects[column] - sum / some.size());
    distances.push_back({column, distance / some.size()});
  }
  return Ranked(std::move(distances), [&](uint32_t column) { return explainer.columns()[column]; });
}

}  // namespace rankbound

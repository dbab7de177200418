#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include <algorithm>
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "core/base/status.h"
#include "core/model/model.h"

namespace rankbound {
namespace {

// With kLargestFeature and kLargestDegree, these keep every score and squared norm finite.
constexpr size_t kMostFeatures = 1'000'000;
constexpr double kLargestCoefficient = 1e30;
constexpr double kLargestKernelParameter = 1e6;

bool WithinMagnitude(double value, double limit) { return std::abs(value) <= limit; }

bool HasSoundTable(const Feature& feature) {
  const bool is_of_codes = feature.kind == FeatureKind::kCodeTable;
  if (!is_of_codes && feature.kind != FeatureKind::kCategoryTable) return feature.table == nullptr;
  if (feature.table == nullptr) return false;
  const ValueTable& table = *feature.table;
  const size_t size = table.values().size();
  const auto is_moderate = [](double value) { return WithinMagnitude(value, kLargestFeature); };
  const auto is_whole = [&](double code) { return is_moderate(code) && code == std::floor(code); };
  return size > 0 && table.distinct_keys() == size &&
         table.codes().size() == (is_of_codes ? size : 0) &&
         table.categories().size() == (is_of_codes ? 0 : size) && is_moderate(feature.fill) &&
         std::ranges::all_of(table.values(), is_moderate) &&
         std::ranges::all_of(table.codes(), is_whole);
}

absl::Status CheckFeatures(std::span<const Feature> features) {
  if (features.empty() || features.size() > kMostFeatures) {
    return InvalidArgument("the model has {} features; it needs 1 to {}", features.size(),
                           kMostFeatures);
  }
  absl::flat_hash_map<std::string_view, bool> is_text;
  for (size_t index = 0; index < features.size(); ++index) {
    const Feature& feature = features[index];
    const auto refuse = [&](std::string_view fault) {
      return InvalidArgument("features[{}] of the model {}", index, fault);
    };
    const bool text = feature.reads_text();
    if (feature.column.empty()) return refuse("names no column");
    if (is_text.emplace(feature.column, text).first->second != text) {
      return refuse("reads a column both as numbers and as categories");
    }
    for (const double value :
         {feature.fill, feature.log_origin, feature.log_width, feature.center, feature.scale}) {
      if (!std::isfinite(value)) return refuse("holds a number that is not finite");
    }
    if (!HasSoundTable(feature)) {
      return refuse(
          "needs a kind of table if it has values, and then one value within 1e15 for each "
          "different category or whole code");
    }
    if (feature.scale <= 0) return refuse("needs a scale above 0");
    if (feature.log_width < 0) return refuse("needs a log_width of at least 0");
    if (!(feature.clip > 0 && feature.clip <= kLargestFeature)) {
      return refuse("needs a clip above 0 and at most 1e15");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckSparseColumns(const Model& model) {
  const std::vector<uint32_t>& columns = model.sparse_columns;
  if (!model.features.empty() || model.kernel_ranker() == nullptr ||
      !model.kernel_ranker()->is_linear()) {
    return InvalidArgument(
        "a model with sparse_features needs a linear ranker and no other features");
  }
  if (std::adjacent_find(columns.begin(), columns.end(), std::greater_equal()) != columns.end()) {
    return InvalidArgument("the columns of the model's sparse_features must be in rising order");
  }
  return absl::OkStatus();
}

absl::Status CheckKernel(const Kernel& kernel) {
  if (kernel.kind == KernelKind::kLinear) return absl::OkStatus();
  const bool polynomial = kernel.kind == KernelKind::kPolynomial;
  if (!(kernel.gamma > 0 && kernel.gamma <= (polynomial ? kLargestKernelParameter : 1e100))) {
    return InvalidArgument("the kernel's gamma is {}; it must be above 0 and at most {}",
                           kernel.gamma, polynomial ? "1e6" : "1e100");
  }
  if (!polynomial) return absl::OkStatus();
  if (kernel.degree < 1 || kernel.degree > kLargestDegree) {
    return InvalidArgument("the kernel's degree is {}; it must be 1 to {}", kernel.degree,
                           kLargestDegree);
  }
  // Below 0 the kernel is no inner product, and no bound here would hold.
  if (!(kernel.offset >= 0 && kernel.offset <= kLargestKernelParameter)) {
    return InvalidArgument("the kernel's offset is {}; it must be 0 to 1e6", kernel.offset);
  }
  return absl::OkStatus();
}

absl::Status CheckRanker(const KernelRanker& ranker, size_t width) {
  RB_RETURN_IF_ERROR(CheckKernel(ranker.kernel));
  const size_t count = ranker.coefficients.size();
  if (ranker.is_linear() && (count != width || !ranker.landmarks.empty())) {
    return InvalidArgument(
        "a linear model needs one coefficient a feature and no landmarks; this one has {} "
        "features and {} coefficients",
        width, count);
  }
  if (!ranker.is_linear() && (count == 0 || ranker.landmarks.size() != count * width)) {
    return InvalidArgument(
        "a kernel model needs a landmark of {} values for each coefficient; this one has {} "
        "coefficients and {} values",
        width, count, ranker.landmarks.size());
  }
  if (!ranker.prior.empty() && ranker.prior.size() != count) {
    return InvalidArgument("the model's prior has {} values for {} coefficients",
                           ranker.prior.size(), count);
  }
  for (const std::vector<double>* values : {&ranker.coefficients, &ranker.prior}) {
    for (const double value : *values) {
      if (!WithinMagnitude(value, kLargestCoefficient)) {
        return InvalidArgument("the model has the coefficient {}; keep them within 1e30", value);
      }
    }
  }
  for (const float value : ranker.landmarks) {
    if (!WithinMagnitude(value, 2 * kLargestFeature)) {
      return InvalidArgument("a landmark holds {}; keep features within 1e15", value);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckRanker(const TreeRanker& ranker, size_t width) {
  for (size_t tree = 0; tree < ranker.trees.size(); ++tree) {
    const std::vector<TreeNode>& nodes = ranker.trees[tree].nodes;
    if (nodes.empty()) return InvalidArgument("trees[{}] of the model has no nodes", tree);
    for (size_t index = 0; index < nodes.size(); ++index) {
      const TreeNode& node = nodes[index];
      const auto follows = [&](uint32_t child) { return child > index && child < nodes.size(); };
      const bool linked =
          node.left == 0 ? node.right == 0 : follows(node.left) && follows(node.right);
      if (!linked || node.feature >= width || !std::isfinite(node.threshold) ||
          !WithinMagnitude(node.value, kLargestCoefficient)) {
        return InvalidArgument(
            "node {} of trees[{}] is malformed: it needs no children or two that follow it, a "
            "feature below {}, and finite numbers",
            index, tree, width);
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckModel(const Model& model) {
  RB_RETURN_IF_ERROR(model.is_sparse() ? CheckSparseColumns(model) : CheckFeatures(model.features));
  return std::visit([&](const auto& ranker) { return CheckRanker(ranker, model.feature_count()); },
                    model.ranker);
}

}  // namespace rankbound

#ifndef RANKBOUND_CORE_MODEL_MODEL_H_
#define RANKBOUND_CORE_MODEL_MODEL_H_

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <algorithm>
#include "absl/status/status.h"
#include "core/model/feature.h"
#include "core/model/feature_matrix.h"
#include "core/model/kernel.h"

namespace rankbound {

// With the linear kernel, f(x) = coefficients . x, and there are no landmarks. With another,
// f(x) = the sum of coefficients[i] K(landmark i, x).
struct KernelRanker {
  bool is_linear() const { return kernel.kind == KernelKind::kLinear; }
  // Of a ranker that is not linear.
  FeatureView landmark_rows() const {
    return {landmarks.data(), coefficients.size(), landmarks.size() / coefficients.size()};
  }

  Kernel kernel;
  std::vector<float> landmarks;
  std::vector<double> coefficients;
  // Empty, or the coefficients of a ranker that saw only the pilot rows. It plays no part in
  // scoring: the PAC-Bayes bound centres its prior there.
  std::vector<double> prior;
};

// A leaf if `left` is 0. Children come after their parent.
struct TreeNode {
  uint32_t feature = 0;
  float threshold = 0;
  uint32_t left = 0;   // Where the feature is at most the threshold.
  uint32_t right = 0;  // Elsewhere.
  double value = 0;
};

struct Tree {
  double Value(std::span<const float> x) const {
    const TreeNode* node = nodes.data();
    while (node->left != 0) {
      node = &nodes[x[node->feature] <= node->threshold ? node->left : node->right];
    }
    return node->value;
  }

  std::vector<TreeNode> nodes;
};

// f(x) = the sum of the trees' values.
struct TreeRanker {
  std::vector<Tree> trees;
};

// A scoring function of a table's rows. A higher score means more likely positive.
struct Model {
  const KernelRanker* kernel_ranker() const { return std::get_if<KernelRanker>(&ranker); }
  bool is_sparse() const { return !sparse_columns.empty(); }
  bool has_value_tables() const {
    return std::ranges::any_of(features, [](const Feature& each) { return each.table != nullptr; });
  }
  size_t feature_count() const { return features.size() + sparse_columns.size(); }

  std::vector<Feature> features;
  std::variant<KernelRanker, TreeRanker> ranker;
  // Further words that the reader must take as a missing cell, as it did in training.
  std::vector<std::string> missing_values;
  // In place of `features`, for a linear ranker of sparse rows: the numbers of its columns, in
  // rising order. Each cell is a feature as it is.
  std::vector<uint32_t> sparse_columns;
};

// Refuses a model that could index out of range, loop, or give a score that is not finite. Every
// other function takes a model that has passed.
absl::Status CheckModel(const Model& model);

// SHA-256 of everything in the model, laid out as docs/models.md describes.
std::string ModelDigest(const Model& model);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MODEL_MODEL_H_

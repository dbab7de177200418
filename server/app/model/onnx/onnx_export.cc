#include "server/app/model/onnx/onnx_export.h"

#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "proto/text/json_writer.h"
#include "server/app/model/numbered_columns.h"
#include "server/app/model/onnx/onnx_features.h"
#include "server/app/model/onnx/onnx_graph.h"

namespace rankbound::server {
namespace {

// Each function here returns the scores as a matrix of doubles with one column.

std::string KernelScores(const KernelRanker& ranker, const std::string& features,
                         OnnxGraph& graph) {
  const std::string x = graph.Cast(features, onnx::TensorProto::DOUBLE);
  const auto count = std::ssize(ranker.coefficients);
  const std::string coefficients = graph.Doubles(ranker.coefficients, {count, 1});
  if (ranker.is_linear()) return graph.Node("MatMul", {x, coefficients});

  const FeatureView rows = ranker.landmark_rows();
  std::string landmarks = graph.Doubles({ranker.landmarks.begin(), ranker.landmarks.end()},
                                        {count, static_cast<int64_t>(rows.width)});
  const auto products = [&](const std::string& left) {
    return graph.Node("MatMul", {left, graph.Node("Transpose", {landmarks})});
  };
  const Kernel& kernel = ranker.kernel;
  if (kernel.kind == KernelKind::kPolynomial) {
    const std::string base =
        graph.Node("Add", {graph.Node("Mul", {products(x), graph.Scalar(kernel.gamma)}),
                           graph.Scalar(kernel.offset)});
    return graph.Node("MatMul",
                      {graph.Node("Pow", {base, graph.Scalar(kernel.degree)}), coefficients});
  }
  // |x - l|^2 = |x|^2 + |l|^2 - 2 x.l, which cancels least when measured from the landmarks' mean.
  const std::string mean = graph.Doubles(MomentsOf(rows).mean);
  const std::string centred = graph.Node("Sub", {x, mean});
  landmarks = graph.Node("Sub", {landmarks, mean});
  const auto squares = [&](const std::string& matrix) {
    return graph.RowSums(graph.Node("Mul", {matrix, matrix}));
  };
  const std::string lengths =
      graph.Node("Add", {squares(centred), graph.Node("Transpose", {squares(landmarks)})});
  const std::string distances =
      graph.Node("Sub", {lengths, graph.Node("Mul", {products(centred), graph.Scalar(2)})});
  const std::string exponents = graph.Node(
      "Mul", {graph.Node("Max", {distances, graph.Scalar(0)}), graph.Scalar(-kernel.gamma)});
  return graph.Node("MatMul", {graph.Node("Exp", {exponents}), coefficients});
}

// The attributes of TreeEnsembleRegressor.
class TreeLists {
 public:
  // A runtime takes only the nodes that can be reached from the root.
  void Add(const Tree& tree) {
    std::vector<bool> is_reached(tree.nodes.size());
    is_reached[0] = true;
    for (size_t index = 0; index < tree.nodes.size(); ++index) {
      if (!is_reached[index]) continue;
      const TreeNode& node = tree.nodes[index];
      is_reached[node.left] = is_reached[node.right] = true;
      trees_.push_back(tree_count_);
      nodes_.push_back(static_cast<int64_t>(index));
      modes_.emplace_back(node.left == 0 ? "LEAF" : "BRANCH_LEQ");
      features_.push_back(node.feature);
      thresholds_.push_back(node.threshold);
      lefts_.push_back(node.left);
      rights_.push_back(node.right);
      if (node.left != 0) continue;
      leaf_trees_.push_back(tree_count_);
      leaves_.push_back(static_cast<int64_t>(index));
      values_.push_back(static_cast<float>(node.value));
    }
    ++tree_count_;
  }

  std::vector<OnnxAttribute> Attributes() const {
    return {{"n_targets", 1},
            {"nodes_treeids", trees_},
            {"nodes_nodeids", nodes_},
            {"nodes_modes", modes_},
            {"nodes_featureids", features_},
            {"nodes_values", thresholds_},
            {"nodes_truenodeids", lefts_},
            {"nodes_falsenodeids", rights_},
            {"target_treeids", leaf_trees_},
            {"target_nodeids", leaves_},
            {"target_ids", std::vector<int64_t>(leaves_.size())},
            {"target_weights", values_}};
  }

 private:
  int64_t tree_count_ = 0;
  std::vector<int64_t> trees_, nodes_, features_, lefts_, rights_, leaf_trees_, leaves_;
  std::vector<std::string> modes_;
  std::vector<float> thresholds_, values_;
};

std::string TreeScores(const TreeRanker& ranker, const std::string& features, OnnxGraph& graph) {
  TreeLists lists;
  for (const Tree& tree : ranker.trees) lists.Add(tree);
  if (ranker.trees.empty()) lists.Add({{TreeNode()}});
  return graph.Cast(graph.MlNode("TreeEnsembleRegressor", features, lists.Attributes()),
                    onnx::TensorProto::DOUBLE);
}

std::string SparseScores(const Model& model, OnnxGraph& graph) {
  const std::string columns = graph.Input("columns", onnx::TensorProto::INT64, {"rows", "cells"});
  const std::string values = graph.Input("values", onnx::TensorProto::FLOAT, {"rows", "cells"});
  const std::vector<int64_t> numbers(model.sparse_columns.begin(), model.sparse_columns.end());
  std::vector<int64_t> places(numbers.size());
  std::iota(places.begin(), places.end(), 0);
  // One more coefficient stands for the columns that the model lacks.
  std::vector<double> coefficients = model.kernel_ranker()->coefficients;
  coefficients.push_back(0);
  const std::string found = graph.MlNode("LabelEncoder", columns,
                                         {{"keys_int64s", numbers},
                                          {"values_int64s", places},
                                          {"default_int64", std::ssize(numbers)}});
  const std::string cells = graph.Cast(values, onnx::TensorProto::DOUBLE);
  const std::string known =
      graph.Node("Where", {IsMissing(model, cells, graph), graph.Scalar(0), cells});
  return graph.RowSums(
      graph.Node("Mul", {graph.Node("Gather", {graph.Doubles(coefficients), found}), known}));
}

std::string Scores(const Model& model, OnnxGraph& graph) {
  if (model.is_sparse()) return SparseScores(model, graph);
  const std::string features = AddOnnxFeatures(model, graph);
  if (const KernelRanker* ranker = model.kernel_ranker())
    return KernelScores(*ranker, features, graph);
  return TreeScores(std::get<TreeRanker>(model.ranker), features, graph);
}

}  // namespace

std::string OnnxOf(const LoadedModel& loaded) {
  OnnxGraph graph;
  const std::string column = Scores(loaded.model, graph);
  const std::string scores = graph.Node("Squeeze", {column, graph.Integers({1})});
  graph.Output("score", scores, onnx::TensorProto::DOUBLE, {"rows"});
  if (const std::optional<Calibration> calibration = CalibrationOf(loaded.file)) {
    const std::string logits =
        graph.Node("Add", {graph.Node("Mul", {scores, graph.Scalar(calibration->slope)}),
                           graph.Scalar(calibration->intercept)});
    graph.Output("probability", graph.Node("Sigmoid", {logits}), onnx::TensorProto::DOUBLE,
                 {"rows"});
  }
  std::vector<std::string> words;
  for (const std::string& word : loaded.model.missing_values) words.push_back(JsonString(word));
  graph.Metadata("missing_values", "[" + absl::StrJoin(words, ", ") + "]");
  graph.Metadata("first_number", std::to_string(FirstNumberOf(loaded)));
  graph.Metadata("model_digest", ModelDigest(loaded.model));
  return graph.Finish(loaded.file.description());
}

}  // namespace rankbound::server

#ifndef RANKBOUND_SERVER_APP_MODEL_ONNX_ONNX_GRAPH_H_
#define RANKBOUND_SERVER_APP_MODEL_ONNX_ONNX_GRAPH_H_

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "onnx/onnx_pb.h"

namespace rankbound::server {

using OnnxType = onnx::TensorProto::DataType;

struct OnnxAttribute {
  std::string name;
  std::variant<int64_t, std::vector<int64_t>, std::vector<float>, std::vector<std::string>> value;
};

// Builds an ONNX model of IR version 8, with operator set 17 and set 3 of ai.onnx.ml. Values are
// known by their names.
class OnnxGraph {
 public:
  // A dimension is a number, or the name of one that may vary.
  using Shape = std::vector<std::variant<int64_t, std::string>>;

  std::string Input(const std::string& name, OnnxType type, const Shape& shape);
  void Output(const std::string& name, const std::string& value, OnnxType type, const Shape& shape);
  void Metadata(const std::string& key, const std::string& value);

  std::string Scalar(double value) { return Doubles({value}, {}); }
  std::string Doubles(const std::vector<double>& values) {
    return Doubles(values, {std::ssize(values)});
  }
  std::string Doubles(const std::vector<double>& values, const std::vector<int64_t>& dimensions);
  std::string Integers(const std::vector<int64_t>& values);

  // These return the name of the node's one output.
  std::string Node(const std::string& operation, const std::vector<std::string>& inputs,
                   const std::vector<OnnxAttribute>& attributes = {});
  std::string MlNode(const std::string& operation, const std::string& input,
                     const std::vector<OnnxAttribute>& attributes);
  std::string Cast(const std::string& value, OnnxType type) {
    return Node("Cast", {value}, {{"to", static_cast<int64_t>(type)}});
  }
  // Some columns of a matrix, in the given order.
  std::string Columns(const std::string& matrix, const std::vector<int64_t>& places) {
    return Node("Gather", {matrix, Integers(places)}, {{"axis", 1}});
  }
  // Matrices side by side.
  std::string Join(const std::vector<std::string>& matrices) {
    return Node("Concat", matrices, {{"axis", 1}});
  }
  // The sum of each row, as a matrix of one column.
  std::string RowSums(const std::string& matrix) {
    return Node("ReduceSum", {matrix, Integers({1})});
  }

  // The bytes of the model. Call it once.
  std::string Finish(const std::string& description);

 private:
  std::string FreshName() { return "v" + std::to_string(values_++); }
  onnx::GraphProto& graph() { return *model_.mutable_graph(); }
  onnx::TensorProto& AddConstant(OnnxType type, const std::vector<int64_t>& dimensions);
  onnx::NodeProto& AddNode(const std::string& operation, const std::vector<std::string>& inputs,
                           const std::vector<OnnxAttribute>& attributes);

  onnx::ModelProto model_;
  int values_ = 0;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_ONNX_ONNX_GRAPH_H_

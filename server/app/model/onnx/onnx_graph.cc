#include "server/app/model/onnx/onnx_graph.h"

namespace rankbound::server {
namespace {

constexpr char kMlDomain[] = "ai.onnx.ml";

onnx::ValueInfoProto ValueInfo(const std::string& name, OnnxType type,
                               const OnnxGraph::Shape& shape) {
  onnx::ValueInfoProto info;
  info.set_name(name);
  onnx::TypeProto::Tensor& tensor = *info.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(type);
  for (const auto& size : shape) {
    onnx::TensorShapeProto::Dimension& dimension = *tensor.mutable_shape()->add_dim();
    if (const int64_t* fixed = std::get_if<int64_t>(&size)) {
      dimension.set_dim_value(*fixed);
    } else {
      dimension.set_dim_param(std::get<std::string>(size));
    }
  }
  return info;
}

onnx::AttributeProto MessageOf(const OnnxAttribute& attribute) {
  onnx::AttributeProto message;
  message.set_name(attribute.name);
  if (const auto* integers = std::get_if<std::vector<int64_t>>(&attribute.value)) {
    message.set_type(onnx::AttributeProto::INTS);
    message.mutable_ints()->Add(integers->begin(), integers->end());
  } else if (const auto* floats = std::get_if<std::vector<float>>(&attribute.value)) {
    message.set_type(onnx::AttributeProto::FLOATS);
    message.mutable_floats()->Add(floats->begin(), floats->end());
  } else if (const auto* texts = std::get_if<std::vector<std::string>>(&attribute.value)) {
    message.set_type(onnx::AttributeProto::STRINGS);
    message.mutable_strings()->Add(texts->begin(), texts->end());
  } else {
    message.set_type(onnx::AttributeProto::INT);
    message.set_i(std::get<int64_t>(attribute.value));
  }
  return message;
}

}  // namespace

std::string OnnxGraph::Input(const std::string& name, OnnxType type, const Shape& shape) {
  *graph().add_input() = ValueInfo(name, type, shape);
  return name;
}

void OnnxGraph::Output(const std::string& name, const std::string& value, OnnxType type,
                       const Shape& shape) {
  AddNode("Identity", {value}, {}).set_output(0, name);
  *graph().add_output() = ValueInfo(name, type, shape);
}

void OnnxGraph::Metadata(const std::string& key, const std::string& value) {
  onnx::StringStringEntryProto& entry = *model_.add_metadata_props();
  entry.set_key(key);
  entry.set_value(value);
}

onnx::TensorProto& OnnxGraph::AddConstant(OnnxType type, const std::vector<int64_t>& dimensions) {
  onnx::TensorProto& tensor = *graph().add_initializer();
  tensor.set_name(FreshName());
  tensor.set_data_type(type);
  tensor.mutable_dims()->Add(dimensions.begin(), dimensions.end());
  return tensor;
}

std::string OnnxGraph::Doubles(const std::vector<double>& values,
                               const std::vector<int64_t>& dimensions) {
  onnx::TensorProto& tensor = AddConstant(onnx::TensorProto::DOUBLE, dimensions);
  tensor.mutable_double_data()->Add(values.begin(), values.end());
  return tensor.name();
}

std::string OnnxGraph::Integers(const std::vector<int64_t>& values) {
  onnx::TensorProto& tensor = AddConstant(onnx::TensorProto::INT64, {std::ssize(values)});
  tensor.mutable_int64_data()->Add(values.begin(), values.end());
  return tensor.name();
}

onnx::NodeProto& OnnxGraph::AddNode(const std::string& operation,
                                    const std::vector<std::string>& inputs,
                                    const std::vector<OnnxAttribute>& attributes) {
  onnx::NodeProto& node = *graph().add_node();
  node.set_op_type(operation);
  node.mutable_input()->Add(inputs.begin(), inputs.end());
  node.add_output(FreshName());
  for (const OnnxAttribute& attribute : attributes) *node.add_attribute() = MessageOf(attribute);
  return node;
}

std::string OnnxGraph::Node(const std::string& operation, const std::vector<std::string>& inputs,
                            const std::vector<OnnxAttribute>& attributes) {
  return AddNode(operation, inputs, attributes).output(0);
}

std::string OnnxGraph::MlNode(const std::string& operation, const std::string& input,
                              const std::vector<OnnxAttribute>& attributes) {
  onnx::NodeProto& node = AddNode(operation, {input}, attributes);
  node.set_domain(kMlDomain);
  return node.output(0);
}

std::string OnnxGraph::Finish(const std::string& description) {
  model_.set_ir_version(8);
  model_.set_producer_name("rankbound");
  model_.set_doc_string(description);
  graph().set_name("ranker");
  for (const auto& [domain, version] : {std::pair("", 17), std::pair(kMlDomain, 3)}) {
    onnx::OperatorSetIdProto& operators = *model_.add_opset_import();
    operators.set_domain(domain);
    operators.set_version(version);
  }
  return model_.SerializeAsString();
}

}  // namespace rankbound::server

#include "server/app/model/onnx/onnx_features.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "core/table/number.h"
#include "proto/text/json_writer.h"

namespace rankbound::server {
namespace {

// The columns of one input, in order of first use.
class InputColumns {
 public:
  int64_t PlaceOf(const std::string& column) {
    const auto [place, is_new] = places_.try_emplace(column, places_.size());
    if (is_new) quoted_.push_back(JsonString(column));
    return place->second;
  }

  int64_t size() const { return std::ssize(quoted_); }

  std::string Declare(const std::string& name, OnnxType type, OnnxGraph& graph) const {
    graph.Metadata(name, "[" + absl::StrJoin(quoted_, ", ") + "]");
    return quoted_.empty() ? "" : graph.Input(name, type, {"rows", size()});
  }

 private:
  absl::flat_hash_map<std::string, int64_t> places_;
  std::vector<std::string> quoted_;
};

struct FeatureGroup {
  std::vector<double> Each(double Feature::* field) const {
    std::vector<double> values;
    for (const Feature* feature : features) values.push_back(feature->*field);
    return values;
  }

  std::vector<const Feature*> features;
  std::vector<int64_t> columns;  // Of each feature, in its input.
};

// Feature::Value.
std::string NumberFeatures(const Model& model, const FeatureGroup& group,
                           const std::string& numbers, OnnxGraph& graph) {
  const auto each = [&](double Feature::* field) { return graph.Doubles(group.Each(field)); };
  const std::string cells = graph.Columns(numbers, group.columns);
  std::string value =
      graph.Node("Where", {IsMissing(model, cells, graph), each(&Feature::fill), cells});
  const std::vector<double> widths = group.Each(&Feature::log_width);
  if (*std::max_element(widths.begin(), widths.end()) > 0) {
    const std::string width = graph.Doubles(widths);
    const std::string offset = graph.Node("Sub", {value, each(&Feature::log_origin)});
    const std::string ratio = graph.Node("Div", {graph.Node("Abs", {offset}), width});
    const std::string size = graph.Node("Log", {graph.Node("Add", {ratio, graph.Scalar(1)})});
    value = graph.Node("Where", {graph.Node("Greater", {width, graph.Scalar(0)}),
                                 graph.Node("Mul", {graph.Node("Sign", {offset}), size}), value});
  }
  value = graph.Node("Div",
                     {graph.Node("Sub", {value, each(&Feature::center)}), each(&Feature::scale)});
  const std::string clip = each(&Feature::clip);
  return graph.Node("Min", {graph.Node("Max", {value, graph.Node("Neg", {clip})}), clip});
}

// Each text gets one code, whichever column it stands in.
std::string CategoryFeatures(const FeatureGroup& group, const std::string& categories,
                             OnnxGraph& graph) {
  absl::flat_hash_map<std::string_view, int64_t> codes;
  std::vector<std::string> texts;
  std::vector<int64_t> wanted;
  for (const Feature* feature : group.features) {
    const auto [code, is_new] = codes.try_emplace(feature->category, texts.size());
    if (is_new) texts.push_back(feature->category);
    wanted.push_back(code->second);
  }
  std::vector<int64_t> numbers(texts.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  const std::string coded =
      graph.MlNode("LabelEncoder", categories,
                   {{"keys_strings", texts}, {"values_int64s", numbers}, {"default_int64", -1}});
  return graph.Node("Equal", {graph.Columns(coded, group.columns), graph.Integers(wanted)});
}

}  // namespace

std::string IsMissing(const Model& model, const std::string& cells, OnnxGraph& graph) {
  std::string is_missing = graph.Node("IsNaN", {cells});
  for (const std::string& word : model.missing_values) {
    if (const std::optional<double> marker = ParseNumber(word)) {
      is_missing =
          graph.Node("Or", {is_missing, graph.Node("Equal", {cells, graph.Scalar(*marker)})});
    }
  }
  return is_missing;
}

std::string AddOnnxFeatures(const Model& model, OnnxGraph& graph) {
  InputColumns number_columns;
  InputColumns text_columns;
  std::map<FeatureKind, FeatureGroup> groups;
  for (const Feature& feature : model.features) {
    InputColumns& input = feature.kind == FeatureKind::kCategory ? text_columns : number_columns;
    groups[feature.kind].features.push_back(&feature);
    groups[feature.kind].columns.push_back(input.PlaceOf(feature.column));
  }
  const std::string numbers = number_columns.Declare("numbers", onnx::TensorProto::DOUBLE, graph);
  const std::string categories =
      text_columns.Declare("categories", onnx::TensorProto::STRING, graph);

  std::vector<std::string> parts;
  std::vector<int64_t> places(model.features.size());  // Of each feature among the parts.
  int64_t next_place = 0;
  for (const auto& [kind, group] : groups) {
    const std::string part = kind == FeatureKind::kNumber
                                 ? NumberFeatures(model, group, numbers, graph)
                             : kind == FeatureKind::kMissing
                                 ? IsMissing(model, graph.Columns(numbers, group.columns), graph)
                                 : CategoryFeatures(group, categories, graph);
    parts.push_back(graph.Cast(part, onnx::TensorProto::FLOAT));
    for (const Feature* feature : group.features)
      places[feature - model.features.data()] = next_place++;
  }
  return graph.Columns(graph.Join(parts), places);
}

}  // namespace rankbound::server

#include "server/app/model/onnx/onnx_features.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <string_view>
#include <vector>

#include <span>
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "core/table/number.h"
#include "core/table/spellings.h"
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

  void List(const std::string& name, OnnxGraph& graph) const {
    graph.Metadata(name, "[" + absl::StrJoin(quoted_, ", ") + "]");
  }
  std::string Declare(const std::string& name, OnnxType type, OnnxGraph& graph) const {
    List(name, graph);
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

// The ways in which programs write a category that the table reader takes as one.
std::vector<std::string> SpellingsOf(const std::string& category) {
  std::vector<std::string> spellings = {category};
  if (CanonicalValue(category + ".0") == category) spellings.push_back(category + ".0");
  for (const char* word : {"True", "true", "TRUE", "False", "false", "FALSE"}) {
    if (word != category && CanonicalValue(word) == category) spellings.emplace_back(word);
  }
  return spellings;
}

// Each cell's place in `known`, whose entries differ, or the place after the last.
std::string PlacesAmong(std::span<const std::string> known, const std::string& cells,
                        OnnxGraph& graph) {
  std::map<std::string, int64_t> places;
  for (size_t place = 0; place < known.size(); ++place) {
    for (const std::string& spelling : SpellingsOf(known[place])) places.emplace(spelling, place);
    places[known[place]] = static_cast<int64_t>(place);
  }
  std::vector<std::string> keys;
  std::vector<int64_t> values;
  for (const auto& [key, place] : places) {
    keys.push_back(key);
    values.push_back(place);
  }
  return graph.MlNode(
      "LabelEncoder", cells,
      {{"keys_strings", keys}, {"values_int64s", values}, {"default_int64", std::ssize(known)}});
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
  return graph.Node("Equal", {graph.Columns(PlacesAmong(texts, categories, graph), group.columns),
                              graph.Integers(wanted)});
}

// The same as PlacesAmong for whole numbers. NaN and a fraction equal none of them.
std::string PlacesAmongCodes(std::span<const double> known, const std::string& cells,
                             OnnxGraph& graph) {
  const std::vector<int64_t> keys(known.begin(), known.end());
  std::vector<int64_t> places(known.size());
  std::iota(places.begin(), places.end(), 0);
  const std::string is_whole = graph.Node(
      "And", {graph.Node("Equal", {cells, graph.Node("Floor", {cells})}),
              graph.Node("Less", {graph.Node("Abs", {cells}), graph.Scalar(2 * kLargestFeature)})});
  const std::string code =
      graph.Cast(graph.Node("Where", {is_whole, cells, graph.Scalar(2 * kLargestFeature)}),
                 onnx::TensorProto::INT64);
  return graph.MlNode(
      "LabelEncoder", code,
      {{"keys_int64s", keys}, {"values_int64s", places}, {"default_int64", std::ssize(known)}});
}

std::string TableFeatures(const FeatureGroup& group, const std::string& input, OnnxGraph& graph) {
  std::vector<std::string> columns;
  for (size_t index = 0; index < group.features.size(); ++index) {
    const Feature& feature = *group.features[index];
    const ValueTable& table = *feature.table;
    const std::string cells = graph.Columns(input, {group.columns[index]});
    const std::string places = feature.reads_text() ? PlacesAmong(table.categories(), cells, graph)
                                                    : PlacesAmongCodes(table.codes(), cells, graph);
    std::vector<double> values(table.values().begin(), table.values().end());
    values.push_back(feature.fill);
    columns.push_back(graph.Node("Gather", {graph.Doubles(values), places}));
  }
  return graph.Join(columns);
}

std::string FeaturesOfKind(FeatureKind kind, const Model& model, const FeatureGroup& group,
                           const std::string& input, OnnxGraph& graph) {
  if (kind == FeatureKind::kNumber) return NumberFeatures(model, group, input, graph);
  if (kind == FeatureKind::kCategory) return CategoryFeatures(group, input, graph);
  if (kind == FeatureKind::kMissing)
    return IsMissing(model, graph.Columns(input, group.columns), graph);
  return TableFeatures(group, input, graph);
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
  InputColumns date_columns;
  std::map<FeatureKind, FeatureGroup> groups;
  for (const Feature& feature : model.features) {
    InputColumns& input = feature.reads_text() ? text_columns : number_columns;
    if (feature.is_date) date_columns.PlaceOf(feature.column);
    groups[feature.kind].features.push_back(&feature);
    groups[feature.kind].columns.push_back(input.PlaceOf(feature.column));
  }
  const std::string numbers = number_columns.Declare("numbers", onnx::TensorProto::DOUBLE, graph);
  const std::string categories =
      text_columns.Declare("categories", onnx::TensorProto::STRING, graph);

  date_columns.List("dates", graph);
  std::vector<std::string> parts;
  std::vector<int64_t> places(model.features.size());  // Of each feature among the parts.
  int64_t next_place = 0;
  for (const auto& [kind, group] : groups) {
    const std::string part = FeaturesOfKind(
        kind, model, group, group.features[0]->reads_text() ? categories : numbers, graph);
    parts.push_back(graph.Cast(part, onnx::TensorProto::FLOAT));
    for (const Feature* feature : group.features)
      places[feature - model.features.data()] = next_place++;
  }
  return graph.Columns(graph.Join(parts), places);
}

}  // namespace rankbound::server

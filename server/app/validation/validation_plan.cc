#include "server/app/validation/validation_plan.h"

#include <google/protobuf/descriptor.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>

#include "core/base/status.h"
#include "core/table/number.h"
#include "core/table/text.h"
#include "proto/text/field_parser.h"
#include "server/app/common/conversions.h"

namespace rankbound::server {
namespace {

// An alias can repeat a long text many times, so every part has a limit of its own.
constexpr size_t kMostPlanBytes = 1 << 20;
constexpr size_t kMostChecks = 100;
constexpr size_t kMostListItems = 200;
constexpr size_t kMostTextBytes = 1000;

struct PlanEntry {
  YAML::Node key;
  YAML::Node value;
};

// By key, with hyphens as underscores. Nodes are never assigned to, which would change the tree.
using PlanMap = std::map<std::string, const PlanEntry>;

template <typename... Args>
absl::Status PlanError(const YAML::Node& node, fmt::format_string<Args...> format, Args&&... args) {
  return InvalidArgument("line {} of the plan: {}", std::max(1, node.Mark().line + 1),
                         fmt::format(format, std::forward<Args>(args)...));
}

absl::StatusOr<PlanMap> MapOf(const YAML::Node& node, std::string_view what) {
  if (!node.IsMap() && !node.IsNull())
    return PlanError(node, "{} must hold lines of the form key: value", what);
  PlanMap map;
  for (const auto& pair : node) {
    std::string key = pair.first.Scalar().substr(0, kMostTextBytes);
    std::replace(key.begin(), key.end(), '-', '_');
    if (!map.try_emplace(key, PlanEntry{pair.first, pair.second}).second) {
      return PlanError(pair.first,
                       "{} is given twice; for several values, write a list such as [1, 2]",
                       Quoted(key));
    }
  }
  return map;
}

absl::StatusOr<std::string> TextOf(const YAML::Node& key, const YAML::Node& value) {
  if (value.IsScalar() && value.Scalar().size() <= kMostTextBytes) return ToUtf8(value.Scalar());
  return PlanError(key, "{} needs one value, of at most {} bytes", Quoted(key.Scalar()),
                   kMostTextBytes);
}

// A list gives several values. A map gives KEY=VALUE for each of its pairs.
absl::StatusOr<std::vector<std::string>> TextsOf(const PlanEntry& entry) {
  if (entry.value.size() > kMostListItems)
    return PlanError(entry.key, "a list may have {} items at most", kMostListItems);
  std::vector<std::string> texts;
  if (!entry.value.IsSequence() && !entry.value.IsMap()) {
    RB_ASSIGN_OR_RETURN(texts.emplace_back(), TextOf(entry.key, entry.value));
  }
  for (const auto& item : entry.value) {
    RB_ASSIGN_OR_RETURN(texts.emplace_back(),
                        TextOf(entry.key, entry.value.IsMap() ? item.first : item));
    if (!entry.value.IsMap()) continue;
    RB_ASSIGN_OR_RETURN(const std::string value, TextOf(entry.key, item.second));
    texts.back() += "=" + value;
  }
  return texts;
}

std::string SwitchText(const std::string& text) {
  const std::string word = FoldCase(text);
  return word == "yes" ? "true" : word == "no" ? "false" : word;
}

// Empty if the request has no option of that name. Rows come from files, and the plan as a whole
// settles the confidence and the report.
std::string PathOfKey(const google::protobuf::Message& request, const std::string& key,
                      bool is_list) {
  static const auto& other_names =
      *new std::map<std::string, std::string>{{"file", "table.file_name"},
                                              {"baseline", "baseline.file_name"},
                                              {"baseline_dataset", "baseline.dataset"},
                                              {"input_format", "table.options.format"}};
  const auto other = other_names.find(key);
  std::string path = other != other_names.end() ? other->second
                     : key == "by" && is_list   ? "by_columns"
                                                : NearestFieldPath(request, key);
  const auto* field = FieldAtPath(request, path);
  if (field == nullptr || field->message_type() != nullptr || path.starts_with("raw.")) return "";
  for (const std::string_view name : {"data", "labels", "scores", "counts", "weights", "subjects",
                                      "segments", "confidence", "report", "details"}) {
    if (std::string(field->name()) == name) return "";
  }
  return path;
}

absl::Status SetOption(const std::string& path, const PlanEntry& entry,
                       google::protobuf::Message& request) {
  const google::protobuf::FieldDescriptor& field = *FieldAtPath(request, path);
  RB_ASSIGN_OR_RETURN(const std::vector<std::string> texts, TextsOf(entry));
  if (texts.size() > 1 && !field.is_repeated()) return TextOf(entry.key, entry.value).status();
  const bool is_switch = field.type() == google::protobuf::FieldDescriptor::TYPE_BOOL;
  for (const std::string& text : texts) {
    const absl::Status status =
        ParseFieldAtPath(request, path, is_switch ? SwitchText(text) : text);
    if (status.ok()) continue;
    return PlanError(entry.key, "{} is {}: {}", Quoted(entry.key.Scalar()), Quoted(text),
                     std::string(status.message()));
  }
  return absl::OkStatus();
}

// A check's own option replaces a default, and an empty one removes it.
template <typename Request>
absl::StatusOr<Request> RequestOf(const PlanEntry& entry, const PlanMap& defaults) {
  RB_ASSIGN_OR_RETURN(PlanMap options, MapOf(entry.value, Quoted(entry.key.Scalar())));
  Request request;
  for (const auto& [key, own] : options) {
    if (!PathOfKey(request, key, false).empty()) continue;
    return PlanError(own.key,
                     "{} has no option {} in a plan; the options are its flags, without the dashes",
                     entry.key.Scalar(), Quoted(key));
  }
  const bool has_own_table = options.contains("file") || options.contains("dataset");
  for (const auto& [key, shared] : defaults) {
    if (!has_own_table || (key != "file" && key != "dataset")) options.try_emplace(key, shared);
  }
  for (const auto& [key, option] : options) {
    const std::string path = PathOfKey(request, key, option.value.IsSequence());
    if (!path.empty() && !option.value.IsNull())
      RB_RETURN_IF_ERROR(SetOption(path, option, request));
  }
  if (request.table().file_name().empty() == request.table().dataset().empty()) {
    return PlanError(
        entry.key, "this check needs either a file or a dataset, of its own or from the defaults");
  }
  return request;
}

absl::StatusOr<ValidationPlan::Check> CheckOf(const YAML::Node& node, const PlanMap& defaults,
                                              size_t number) {
  RB_ASSIGN_OR_RETURN(const PlanMap map, MapOf(node, "a check"));
  if (map.size() != 1U + map.contains("name") ||
      !(map.contains("evaluate") || map.contains("compare"))) {
    return PlanError(
        node,
        "a check has a name, and either evaluate or compare with the options indented below it");
  }
  ValidationPlan::Check check{.name = fmt::format("Check {}", number)};
  if (const auto name = map.find("name"); name != map.end()) {
    RB_ASSIGN_OR_RETURN(check.name, TextOf(name->second.key, name->second.value));
  }
  if (map.contains("evaluate")) {
    RB_ASSIGN_OR_RETURN(check.request,
                        RequestOf<v1::EvaluateRequest>(map.at("evaluate"), defaults));
  } else {
    RB_ASSIGN_OR_RETURN(check.request, RequestOf<v1::CompareRequest>(map.at("compare"), defaults));
  }
  return check;
}

absl::Status SetPlanOption(const std::string& key, const PlanEntry& entry, ValidationPlan& plan) {
  if (key != "title" && key != "confidence" && key != "joint") {
    return PlanError(entry.key,
                     "a plan has a title, confidence, joint, defaults and checks, but no {}",
                     Quoted(key));
  }
  RB_ASSIGN_OR_RETURN(const std::string text, TextOf(entry.key, entry.value));
  if (key == "title") plan.title = text;
  if (key == "confidence") {
    plan.confidence = ParseNumber(text).value_or(0);
    if (!Delta::FromConfidence(plan.confidence).ok()) {
      return PlanError(entry.key,
                       "the confidence is {}, but must lie between 0 and 1, such as 0.95",
                       Quoted(text));
    }
  }
  if (key == "joint") {
    plan.joint = SwitchText(text) == "true";
    if (!plan.joint && SwitchText(text) != "false")
      return PlanError(entry.key, "joint is true or false");
  }
  return absl::OkStatus();
}

absl::StatusOr<ValidationPlan> PlanOf(const YAML::Node& root) {
  RB_ASSIGN_OR_RETURN(const PlanMap map, MapOf(root, "the plan"));
  ValidationPlan plan{.confidence = kDefaultConfidence};
  for (const auto& [key, entry] : map) {
    if (key != "defaults" && key != "checks") RB_RETURN_IF_ERROR(SetPlanOption(key, entry, plan));
  }
  RB_ASSIGN_OR_RETURN(const PlanMap defaults, map.contains("defaults")
                                                  ? MapOf(map.at("defaults").value, "the defaults")
                                                  : PlanMap());
  for (const auto& [key, entry] : defaults) {
    if ((PathOfKey(v1::EvaluateRequest(), key, false) + PathOfKey(v1::CompareRequest(), key, false))
            .empty()) {
      return PlanError(entry.key, "neither evaluate nor compare has an option {} in a plan",
                       Quoted(key));
    }
  }
  const auto checks = map.find("checks");
  if (checks == map.end() || !checks->second.value.IsSequence() ||
      checks->second.value.size() == 0 || checks->second.value.size() > kMostChecks) {
    return PlanError(checks == map.end() ? root : checks->second.key,
                     "a plan needs checks, as a list of 1 to {}", kMostChecks);
  }
  for (const YAML::Node& node : checks->second.value) {
    RB_ASSIGN_OR_RETURN(ValidationPlan::Check check,
                        CheckOf(node, defaults, plan.checks.size() + 1));
    plan.checks.push_back(std::move(check));
  }
  return plan;
}

}  // namespace

absl::StatusOr<ValidationPlan> ValidationPlan::Parse(const std::string& text) {
  if (text.size() > kMostPlanBytes)
    return InvalidArgument("the plan is over 1 MiB; is it the right file?");
  try {
    const std::vector<YAML::Node> documents = YAML::LoadAll(text);
    if (documents.size() == 1) return PlanOf(documents[0]);
    return InvalidArgument("the plan must be one YAML or JSON document, but there are {}",
                           documents.size());
  } catch (const YAML::Exception& error) {
    return InvalidArgument("line {} of the plan is neither YAML nor JSON: {}", error.mark.line + 1,
                           Quoted(error.msg));
  }
}

std::vector<std::string> ValidationPlan::FileNames() const {
  std::vector<std::string> names;
  const auto add = [&names](const v1::TableInput& table) {
    const std::string& name = table.file_name();
    if (!name.empty() && std::find(names.begin(), names.end(), name) == names.end())
      names.push_back(name);
  };
  for (const Check& check : checks) {
    std::visit([&](const auto& request) { add(request.table()); }, check.request);
    if (const auto* compare = std::get_if<v1::CompareRequest>(&check.request))
      add(compare->baseline());
  }
  return names;
}

}  // namespace rankbound::server

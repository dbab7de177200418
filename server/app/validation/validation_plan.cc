#include "server/app/validation/validation_plan.h"

#include <google/protobuf/descriptor.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>

#include "absl/strings/str_split.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/table/number.h"
#include "core/table/text.h"
#include "proto/text/field_parser.h"
#include "server/app/common/conversions.h"
#include "server/app/validation/plan_document.h"

namespace rankbound::server {
namespace {

constexpr size_t kMostChecks = 100;
constexpr size_t kMostListItems = 200;
constexpr size_t kMostTextBytes = 1000;
constexpr size_t kMostCommentBytes = 20'000;
constexpr size_t kMostParagraphs = 500;
constexpr size_t kMostSigners = 20;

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

absl::StatusOr<std::string> TextOf(const YAML::Node& key, const YAML::Node& value,
                                   size_t most_bytes = kMostTextBytes) {
  if (value.IsScalar() && value.Scalar().size() <= most_bytes) return ToUtf8(value.Scalar());
  return PlanError(key, "{} needs one value, of at most {} bytes{}", Quoted(key.Scalar()),
                   WithCommas(static_cast<double>(most_bytes)),
                   value.IsMap() ? "; put quotes around a text that has a colon" : "");
}

// One value, or each item of a list.
absl::StatusOr<std::vector<std::string>> ItemsOf(const YAML::Node& key, const YAML::Node& value,
                                                 size_t most_bytes = kMostTextBytes) {
  std::vector<std::string> texts;
  if (!value.IsSequence()) {
    RB_ASSIGN_OR_RETURN(texts.emplace_back(), TextOf(key, value, most_bytes));
    return texts;
  }
  for (const YAML::Node& item : value) {
    RB_ASSIGN_OR_RETURN(texts.emplace_back(), TextOf(key, item, most_bytes));
  }
  return texts;
}

// A list gives several values. A map gives KEY=VALUE for each of its pairs.
absl::StatusOr<std::vector<std::string>> TextsOf(const PlanEntry& entry) {
  if (entry.value.size() > kMostListItems)
    return PlanError(entry.key, "a list may have {} items at most", kMostListItems);
  if (!entry.value.IsMap()) return ItemsOf(entry.key, entry.value);
  std::vector<std::string> texts;
  for (const auto& pair : entry.value) {
    RB_ASSIGN_OR_RETURN(const std::string key, TextOf(entry.key, pair.first));
    RB_ASSIGN_OR_RETURN(const std::string value, TextOf(entry.key, pair.second));
    texts.push_back(fmt::format("{}={}", key, value));
  }
  return texts;
}

// An empty line ends a paragraph. YAML's folded style leaves only a line break of it, so in a text
// without empty lines, a line that ends a sentence does.
void AddParagraphs(std::string_view text, std::vector<std::string>& paragraphs) {
  const bool has_empty_lines = text.find("\n\n") != std::string_view::npos;
  bool is_open = false;
  for (const absl::string_view untrimmed : absl::StrSplit(std::string(text), '\n')) {
    const std::string_view line = Trim({untrimmed.data(), untrimmed.size()});
    if (line.empty() || line.starts_with("- ")) is_open = false;
    if (line.empty()) continue;
    (is_open ? paragraphs.back().append(" ") : paragraphs.emplace_back()).append(line);
    is_open =
        has_empty_lines || std::string_view(".!?:").find(line.back()) == std::string_view::npos;
  }
}

absl::StatusOr<std::vector<std::string>> CommentsOf(const PlanEntry& entry) {
  std::vector<std::string> paragraphs;
  if (entry.value.IsNull()) return paragraphs;
  RB_ASSIGN_OR_RETURN(const std::vector<std::string> texts,
                      ItemsOf(entry.key, entry.value, kMostCommentBytes));
  for (const std::string& text : texts) {
    AddParagraphs(text, paragraphs);
    if (paragraphs.size() > kMostParagraphs)
      return PlanError(entry.key, "comments may have {} paragraphs at most", kMostParagraphs);
  }
  return paragraphs;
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
                                              {"labels", "label_table.file_name"},
                                              {"labels_dataset", "label_table.dataset"},
                                              {"calibration_by", "calibration_column"},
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
  if (map.size() != 1U + map.contains("name") + map.contains("comments") ||
      !(map.contains("evaluate") || map.contains("compare") || map.contains("drift"))) {
    return PlanError(
        node,
        "a check has a name, comments, and one of evaluate, compare and drift with the "
        "options indented below it");
  }
  ValidationPlan::Check check{.name = fmt::format("Check {}", number)};
  if (const auto name = map.find("name"); name != map.end()) {
    RB_ASSIGN_OR_RETURN(check.name, TextOf(name->second.key, name->second.value));
  }
  if (map.contains("comments")) {
    RB_ASSIGN_OR_RETURN(check.comments, CommentsOf(map.at("comments")));
  }
  if (map.contains("evaluate")) {
    RB_ASSIGN_OR_RETURN(check.request,
                        RequestOf<v1::EvaluateRequest>(map.at("evaluate"), defaults));
  } else if (map.contains("compare")) {
    RB_ASSIGN_OR_RETURN(check.request, RequestOf<v1::CompareRequest>(map.at("compare"), defaults));
  } else {
    RB_ASSIGN_OR_RETURN(check.request, RequestOf<v1::DriftRequest>(map.at("drift"), defaults));
  }
  return check;
}

absl::Status SetPlanOption(const std::string& key, const PlanEntry& entry, ValidationPlan& plan) {
  if (key == "comments") {
    RB_ASSIGN_OR_RETURN(plan.comments, CommentsOf(entry));
    return absl::OkStatus();
  }
  if (key == "sign_off") {
    if (entry.value.IsMap() || entry.value.size() > kMostSigners) {
      return PlanError(entry.key,
                       "sign-off is a list of up to {} roles, such as [Validator, Owner]",
                       kMostSigners);
    }
    RB_ASSIGN_OR_RETURN(plan.sign_off, ItemsOf(entry.key, entry.value));
    return absl::OkStatus();
  }
  if (key != "title" && key != "author" && key != "confidence" && key != "joint") {
    return PlanError(entry.key,
                     "a plan has a title, author, comments, sign-off, confidence, joint, defaults "
                     "and checks, but no {}",
                     Quoted(key));
  }
  RB_ASSIGN_OR_RETURN(const std::string text, TextOf(entry.key, entry.value));
  if (key == "title") plan.title = text;
  if (key == "author") plan.author = text;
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
    if (PathOfKey(v1::EvaluateRequest(), key, false).empty() &&
        PathOfKey(v1::CompareRequest(), key, false).empty() &&
        PathOfKey(v1::DriftRequest(), key, false).empty()) {
      return PlanError(entry.key, "none of evaluate, compare and drift has an option {} in a plan",
                       Quoted(key));
    }
  }
  const auto checks = map.find("checks");
  if (checks == map.end() || !checks->second.value.IsSequence() ||
      checks->second.value.size() == 0 || checks->second.value.size() > kMostChecks) {
    return PlanError(checks == map.end() ? root : checks->second.key,
                     "a plan needs checks, as a list of 1 to {}", kMostChecks);
  }
  size_t request_bytes = 0;
  for (const YAML::Node& node : checks->second.value) {
    RB_ASSIGN_OR_RETURN(ValidationPlan::Check check,
                        CheckOf(node, defaults, plan.checks.size() + 1));
    request_bytes += std::visit([](const auto& its) { return its.ByteSizeLong(); }, check.request);
    if (request_bytes > kMostPlanBytes)
      return PlanError(node,
                       "with the defaults written out for each check, the plan is over 1 MiB");
    plan.checks.push_back(std::move(check));
  }
  return plan;
}

}  // namespace

std::vector<const google::protobuf::FieldDescriptor*> FileFieldsOf(
    const google::protobuf::Message& request) {
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  request.GetReflection()->ListFields(request, &fields);
  std::erase_if(fields, [&request](const google::protobuf::FieldDescriptor* field) {
    return field->message_type() != v1::TableInput::descriptor() ||
           TableAt(request, *field).file_name().empty();
  });
  return fields;
}

const v1::TableInput& TableAt(const google::protobuf::Message& request,
                              const google::protobuf::FieldDescriptor& field) {
  return dynamic_cast<const v1::TableInput&>(request.GetReflection()->GetMessage(request, &field));
}

absl::StatusOr<ValidationPlan> ValidationPlan::Parse(const std::string& text) {
  RB_ASSIGN_OR_RETURN(const YAML::Node root, LoadPlanDocument(text));
  return PlanOf(root);
}

std::vector<std::string> ValidationPlan::FileNames() const {
  std::vector<std::string> names;
  const auto add_files_of = [&names](const google::protobuf::Message& request) {
    for (const google::protobuf::FieldDescriptor* field : FileFieldsOf(request)) {
      const std::string& name = TableAt(request, *field).file_name();
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  };
  for (const Check& check : checks) std::visit(add_files_of, check.request);
  return names;
}

}  // namespace rankbound::server

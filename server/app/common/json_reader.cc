#include "server/app/common/json_reader.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>
#include <simdjson.h>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/escaping.h"
#include "core/base/status.h"
#include "proto/text/field_parser.h"

namespace rankbound::server {
namespace {

using Field = google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using JsonValue = simdjson::dom::element;

// A message is built from the inside out: ": expected a number", "[3]: ...", ".scores[3]: ...".
absl::Status Within(const std::string& step, const absl::Status& status) {
  return status.ok() ? status : InvalidArgument("{}{}", step, std::string(status.message()));
}

absl::Status ReadObject(simdjson::dom::object object, Message& message);

absl::Status ReadJsonString(std::string_view text, const Field& field, Message& message) {
  if (field.type() != Field::TYPE_BYTES) return Within(": ", ParseField(message, field, text));
  const absl::string_view encoded(text.data(), text.size());
  std::string bytes;
  if (!absl::Base64Unescape(encoded, &bytes) && !absl::WebSafeBase64Unescape(encoded, &bytes)) {
    return InvalidArgument(": expected base64");
  }
  return ParseField(message, field, bytes);
}

// Sets a field, or adds one element to it.
absl::Status ReadJsonValue(JsonValue value, const Field& field, Message& message) {
  const auto& reflection = *message.GetReflection();
  if (value.is_null()) return InvalidArgument(": null is not allowed inside an array");
  if (value.is_array()) return InvalidArgument(": an array is not allowed here");
  if (value.is_object()) {
    if (field.message_type() == nullptr) return InvalidArgument(": an object is not allowed here");
    if (field.message_type()->well_known_type() != 0) return InvalidArgument(": expected a string");
    return ReadObject(value.get_object().value_unsafe(),
                      *(field.is_repeated() ? reflection.AddMessage(&message, &field)
                                            : reflection.MutableMessage(&message, &field)));
  }
  if (value.is_string()) return ReadJsonString(value.get_string().value_unsafe(), field, message);
  if (field.type() == Field::TYPE_BYTES) return InvalidArgument(": expected base64");
  if (value.is_bool()) {
    const bool truth = value.get_bool().value_unsafe();
    // Labels may be true and false whatever the type of their array.
    const bool as_digit = field.is_packable() && field.enum_type() == nullptr;
    const char* text = as_digit ? (truth ? "1" : "0") : (truth ? "true" : "false");
    return Within(": ", ParseField(message, field, text));
  }
  if (field.is_repeated() && field.type() == Field::TYPE_DOUBLE) {
    reflection.AddDouble(&message, &field, value.get_double().value_unsafe());
    return absl::OkStatus();
  }
  const std::string text = value.is_int64() ? fmt::format("{}", value.get_int64().value_unsafe())
                           : value.is_uint64()
                               ? fmt::format("{}", value.get_uint64().value_unsafe())
                               : fmt::format("{}", value.get_double().value_unsafe());
  return Within(": ", ParseField(message, field, text));
}

absl::Status ReadJsonMap(JsonValue value, const Field& field, Message& message) {
  if (!value.is_object()) return InvalidArgument(": expected an object");
  const simdjson::dom::object object = value.get_object().value_unsafe();
  for (const auto& [key, item] : object) {
    Message& entry = *message.GetReflection()->AddMessage(&message, &field);
    absl::Status status = ReadJsonString(key, *field.message_type()->map_key(), entry);
    status.Update(ReadJsonValue(item, *field.message_type()->map_value(), entry));
    RB_RETURN_IF_ERROR(Within(fmt::format("[{}]", Quoted(key)), status));
  }
  return absl::OkStatus();
}

absl::Status ReadJsonField(JsonValue value, const Field& field, Message& message) {
  if (value.is_null()) return absl::OkStatus();
  if (field.is_map()) return ReadJsonMap(value, field, message);
  if (const auto* oneof = field.real_containing_oneof();
      oneof != nullptr && message.GetReflection()->HasOneof(message, oneof)) {
    return InvalidArgument(": only one field of {} may be given", oneof->name());
  }
  if (!field.is_repeated()) return ReadJsonValue(value, field, message);
  if (!value.is_array()) return InvalidArgument(": expected an array");
  const simdjson::dom::array array = value.get_array().value_unsafe();
  size_t index = 0;
  for (const JsonValue item : array) {
    const absl::Status status = ReadJsonValue(item, field, message);
    if (!status.ok()) return Within(fmt::format("[{}]", index), status);
    ++index;
  }
  return absl::OkStatus();
}

absl::Status ReadObject(simdjson::dom::object object, Message& message) {
  const auto& type = *message.GetDescriptor();
  absl::flat_hash_set<const Field*> seen;
  for (const auto& [key, value] : object) {
    const Field* field = type.FindFieldByName(std::string(key));
    if (field == nullptr) field = type.FindFieldByCamelcaseName(std::string(key));
    if (field == nullptr) return InvalidArgument(": {} has no field {}", type.name(), Quoted(key));
    if (!seen.insert(field).second) return InvalidArgument(".{}: given twice", field->name());
    RB_RETURN_IF_ERROR(
        Within(fmt::format(".{}", field->name()), ReadJsonField(value, *field, message)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ParseJson(std::string_view json, int64_t max_depth, Message& message) {
  simdjson::dom::parser parser;
  JsonValue root;
  simdjson::error_code error = parser.allocate(json.size(), max_depth + 1);
  if (error == simdjson::SUCCESS) error = parser.parse(json.data(), json.size()).get(root);
  if (error == simdjson::DEPTH_ERROR) {
    return InvalidArgument("the JSON is nested deeper than {} (the server's --max-json-depth)",
                           max_depth);
  }
  if (error != simdjson::SUCCESS) {
    return InvalidArgument("the body is not valid JSON: {}", simdjson::error_message(error));
  }
  if (!root.is_object()) return InvalidArgument("the body must be a JSON object");
  return Within("body", ReadObject(root.get_object().value_unsafe(), message));
}

}  // namespace rankbound::server

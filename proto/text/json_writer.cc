#include "proto/text/json_writer.h"

#include <fmt/format.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>
#include <google/protobuf/util/time_util.h>

#include <cmath>
#include <cstdint>

#include "absl/strings/escaping.h"
#include "proto/text/utf8.h"

namespace rankbound {
namespace {

namespace pb = google::protobuf;

std::string JsonNumber(double value) {
  if (std::isnan(value)) return "null";
  if (std::isinf(value)) return value > 0 ? "\"Infinity\"" : "\"-Infinity\"";
  return fmt::format("{}", value);
}

// `index` is -1 for a field that is not repeated.
std::string JsonScalar(const pb::Message& message, const pb::FieldDescriptor& field, int index) {
  const pb::Reflection& reflection = *message.GetReflection();
#define RB_FIELD_VALUE(Type)                         \
  (index < 0 ? reflection.Get##Type(message, &field) \
             : reflection.GetRepeated##Type(message, &field, index))
  switch (field.cpp_type()) {
    case pb::FieldDescriptor::CPPTYPE_INT32:
      return std::to_string(RB_FIELD_VALUE(Int32));
    case pb::FieldDescriptor::CPPTYPE_INT64:
      return std::to_string(RB_FIELD_VALUE(Int64));
    case pb::FieldDescriptor::CPPTYPE_UINT32:
      return std::to_string(RB_FIELD_VALUE(UInt32));
    case pb::FieldDescriptor::CPPTYPE_UINT64:
      return std::to_string(RB_FIELD_VALUE(UInt64));
    case pb::FieldDescriptor::CPPTYPE_FLOAT:
      return JsonNumber(RB_FIELD_VALUE(Float));
    case pb::FieldDescriptor::CPPTYPE_DOUBLE:
      return JsonNumber(RB_FIELD_VALUE(Double));
    case pb::FieldDescriptor::CPPTYPE_BOOL:
      return RB_FIELD_VALUE(Bool) ? "true" : "false";
    case pb::FieldDescriptor::CPPTYPE_ENUM:
      return JsonString(RB_FIELD_VALUE(Enum)->name());
    default:
      return JsonString(field.type() == pb::FieldDescriptor::TYPE_BYTES
                            ? absl::Base64Escape(RB_FIELD_VALUE(String))
                            : RB_FIELD_VALUE(String));
  }
#undef RB_FIELD_VALUE
}

class JsonWriter {
 public:
  explicit JsonWriter(JsonLayout layout) : indented_(layout == JsonLayout::kIndented) {}

  std::string Take() { return std::move(json_); }

  void WriteMessage(const pb::Message& message) {
    if (const auto* time = dynamic_cast<const pb::Timestamp*>(&message)) {
      json_ += JsonString(pb::util::TimeUtil::ToString(*time));
      return;
    }
    if (const auto* duration = dynamic_cast<const pb::Duration*>(&message)) {
      json_ += JsonString(pb::util::TimeUtil::ToString(*duration));
      return;
    }
    Open('{');
    const pb::Descriptor& type = *message.GetDescriptor();
    for (int number = 0; number < type.field_count(); ++number) {
      const pb::FieldDescriptor& field = *type.field(number);
      if (field.has_presence() && !message.GetReflection()->HasField(message, &field)) continue;
      StartMember(JsonString(field.name()));
      if (field.is_repeated()) {
        WriteRepeated(message, field);
      } else if (field.message_type() != nullptr) {
        WriteMessage(message.GetReflection()->GetMessage(message, &field));
      } else {
        json_ += JsonScalar(message, field, -1);
      }
    }
    Close('}');
  }

 private:
  void WriteRepeated(const pb::Message& message, const pb::FieldDescriptor& field) {
    const pb::Reflection& reflection = *message.GetReflection();
    Open(field.is_map() ? '{' : '[');
    for (int index = 0; index < reflection.FieldSize(message, &field); ++index) {
      if (field.is_map()) {
        WriteMapEntry(reflection.GetRepeatedMessage(message, &field, index));
        continue;
      }
      StartElement();
      if (field.message_type() != nullptr) {
        WriteMessage(reflection.GetRepeatedMessage(message, &field, index));
      } else {
        json_ += JsonScalar(message, field, index);
      }
    }
    Close(field.is_map() ? '}' : ']');
  }

  void WriteMapEntry(const pb::Message& entry) {
    const std::string key = JsonScalar(entry, *entry.GetDescriptor()->map_key(), -1);
    StartMember(key.front() == '"' ? key : JsonString(key));
    const pb::FieldDescriptor& value = *entry.GetDescriptor()->map_value();
    if (value.message_type() != nullptr) {
      WriteMessage(entry.GetReflection()->GetMessage(entry, &value));
    } else {
      json_ += JsonScalar(entry, value, -1);
    }
  }

  void Open(char bracket) {
    json_ += bracket;
    ++depth_;
    empty_ = true;
  }

  void Close(char bracket) {
    --depth_;
    if (!empty_) BreakLine();
    json_ += bracket;
    empty_ = false;
  }

  void StartElement() {
    if (!empty_) json_ += ',';
    empty_ = false;
    BreakLine();
  }

  void StartMember(const std::string& key) {
    StartElement();
    json_ += key + (indented_ ? ": " : ":");
  }

  void BreakLine() {
    if (indented_) json_.append("\n").append(2 * depth_, ' ');
  }

  const bool indented_;
  std::string json_;
  size_t depth_ = 0;
  bool empty_ = true;
};

}  // namespace

std::string ToJson(const pb::Message& message, JsonLayout layout) {
  JsonWriter writer(layout);
  writer.WriteMessage(message);
  return writer.Take();
}

std::string JsonString(std::string_view text) {
  std::string json = "\"";
  for (size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    if (character == '"' || character == '\\') {
      json += {'\\', character};
    } else if (character == '\n') {
      json += "\\n";
    } else if (const auto [point, length] = ControlAtStart(text.substr(at)); length > 0) {
      json += fmt::format("\\u{:04x}", static_cast<uint32_t>(point));
      at += length - 1;
    } else {
      json += character;
    }
  }
  return json + '"';
}

}  // namespace rankbound

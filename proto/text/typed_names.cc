#include "proto/text/typed_names.h"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <google/protobuf/descriptor.h>

#include "absl/strings/ascii.h"

namespace rankbound {

std::string AsTyped(std::string_view name) {
  std::string typed;
  for (const char letter : name) typed += letter == '_' ? '-' : absl::ascii_tolower(letter);
  return typed;
}

std::string AsTyped(const google::protobuf::EnumValueDescriptor& value) {
  const size_t prefix_length = value.type()->value(0)->name().rfind('_') + 1;  // X_Y_UNSPECIFIED
  return AsTyped(value.name()).substr(prefix_length);
}

std::string SettingsAsFlags(const v1::Settings& settings) {
  using google::protobuf::FieldDescriptor;
  const google::protobuf::Reflection& reflection = *v1::Settings::GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(settings, &fields);
  std::vector<std::string> flags;
  for (const FieldDescriptor* field : fields) {
    std::string value;
    if (field->type() == FieldDescriptor::TYPE_ENUM) {
      value = AsTyped(*reflection.GetEnum(settings, field));
    } else if (field->type() == FieldDescriptor::TYPE_DOUBLE) {
      value = fmt::format("{:.4g}", reflection.GetDouble(settings, field));
    } else if (field->type() == FieldDescriptor::TYPE_INT32) {
      value = std::to_string(reflection.GetInt32(settings, field));
    } else if (field->type() == FieldDescriptor::TYPE_BOOL) {
      value = reflection.GetBool(settings, field) ? "true" : "false";
    } else {
      value = reflection.GetString(settings, field);
    }
    flags.push_back(fmt::format("--{} {}", AsTyped(field->name()), value));
  }
  return fmt::to_string(fmt::join(flags, " "));
}

}  // namespace rankbound

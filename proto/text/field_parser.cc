#include "proto/text/field_parser.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>
#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "proto/text/typed_names.h"
#include "proto/text/utf8.h"

namespace rankbound {
namespace {

namespace pb = google::protobuf;

absl::Status Expected(const std::string& what) {
  return absl::InvalidArgumentError("expected " + what);
}

template <typename Number>
bool ParseWhole(std::string_view text, Number& number) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

template <typename Value>
using FieldSetter = void (pb::Reflection::*)(pb::Message*, const pb::FieldDescriptor*, Value) const;

template <typename Value>
absl::Status StoreValue(pb::Message& message, const pb::FieldDescriptor& field, Value value,
                        FieldSetter<Value> set, FieldSetter<Value> add) {
  (message.GetReflection()->*(field.is_repeated() ? add : set))(&message, &field, std::move(value));
  return absl::OkStatus();
}

template <typename Number>
absl::Status StoreNumber(pb::Message& message, const pb::FieldDescriptor& field,
                         std::string_view text, FieldSetter<Number> set, FieldSetter<Number> add) {
  Number number = 0;
  if (ParseWhole(text, number)) return StoreValue(message, field, number, set, add);
  if (std::is_floating_point_v<Number>) return Expected("a number");
  return Expected(std::is_signed_v<Number> ? "a whole number" : "a whole number, 0 or more");
}

absl::Status StoreEnum(pb::Message& message, const pb::FieldDescriptor& field,
                       std::string_view text) {
  const pb::EnumDescriptor& type = *field.enum_type();
  const std::string wanted = AsTyped(text);
  std::vector<std::string> choices;
  for (int index = 0; index < type.value_count(); ++index) {
    const pb::EnumValueDescriptor& value = *type.value(index);
    const std::string choice = AsTyped(value);
    if (wanted == choice || wanted == AsTyped(value.name()) ||
        wanted == std::to_string(value.number())) {
      return StoreValue(message, field, value.number(), &pb::Reflection::SetEnumValue,
                        &pb::Reflection::AddEnumValue);
    }
    if (index > 0) choices.push_back(choice);
  }
  return Expected("one of " + absl::StrJoin(choices, ", "));
}

absl::Status ParseDurationText(std::string_view text, pb::Duration& result) {
  absl::Duration duration;
  if (double days = 0; text.ends_with('d') && ParseWhole(text.substr(0, text.size() - 1), days)) {
    duration = std::isfinite(days) ? absl::Hours(24) * days : absl::InfiniteDuration();
  } else if (!absl::ParseDuration(std::string(text), &duration)) {
    duration = absl::InfiniteDuration();
  }
  if (absl::AbsDuration(duration) > absl::Hours(24 * 365 * 200)) {
    return Expected("a duration with its unit, such as 90s, 15m, 6h or 30d");
  }
  result = pb::util::TimeUtil::NanosecondsToDuration(absl::ToInt64Nanoseconds(duration));
  return absl::OkStatus();
}

absl::Status StoreMessage(pb::Message& message, const pb::FieldDescriptor& field,
                          std::string_view text) {
  const pb::Reflection& reflection = *message.GetReflection();
  pb::Message* value = field.is_repeated() ? reflection.AddMessage(&message, &field)
                                           : reflection.MutableMessage(&message, &field);
  if (auto* duration = dynamic_cast<pb::Duration*>(value)) {
    return ParseDurationText(text, *duration);
  }
  auto* timestamp = dynamic_cast<pb::Timestamp*>(value);
  if (timestamp == nullptr) return Expected("an object");
  absl::Time time;
  if (!absl::ParseTime(absl::RFC3339_full, std::string(text), &time, nullptr) ||
      time < absl::UnixEpoch() || time > absl::FromTimeT(7'000'000'000)) {
    return Expected("a time such as 2025-03-01T12:00:00Z");
  }
  *timestamp = pb::util::TimeUtil::NanosecondsToTimestamp(absl::ToUnixNanos(time));
  return absl::OkStatus();
}

// The fields along a path, or nothing if it leads nowhere.
std::vector<const pb::FieldDescriptor*> FieldsAlong(const pb::Message& message,
                                                    std::string_view path) {
  std::vector<const pb::FieldDescriptor*> fields;
  const pb::Descriptor* type = message.GetDescriptor();
  for (const absl::string_view name : absl::StrSplit(std::string(path), '.')) {
    const auto* field = type == nullptr ? nullptr : type->FindFieldByName(std::string(name));
    if (field == nullptr) return {};
    fields.push_back(field);
    type = field->is_repeated() ? nullptr : field->message_type();
  }
  return fields;
}

}  // namespace

absl::Status ParseField(pb::Message& message, const pb::FieldDescriptor& field,
                        std::string_view text) {
  using Field = pb::FieldDescriptor;
  using R = pb::Reflection;
  switch (field.cpp_type()) {
    case Field::CPPTYPE_INT32:
      return StoreNumber(message, field, text, &R::SetInt32, &R::AddInt32);
    case Field::CPPTYPE_INT64:
      return StoreNumber(message, field, text, &R::SetInt64, &R::AddInt64);
    case Field::CPPTYPE_UINT32:
      return StoreNumber(message, field, text, &R::SetUInt32, &R::AddUInt32);
    case Field::CPPTYPE_UINT64:
      return StoreNumber(message, field, text, &R::SetUInt64, &R::AddUInt64);
    case Field::CPPTYPE_FLOAT:
      return StoreNumber(message, field, text, &R::SetFloat, &R::AddFloat);
    case Field::CPPTYPE_DOUBLE:
      return StoreNumber(message, field, text, &R::SetDouble, &R::AddDouble);
    case Field::CPPTYPE_BOOL:
      if (text != "true" && text != "false" && text != "1" && text != "0") {
        return Expected("true or false");
      }
      return StoreValue(message, field, text == "true" || text == "1", &R::SetBool, &R::AddBool);
    case Field::CPPTYPE_ENUM:
      return StoreEnum(message, field, text);
    case Field::CPPTYPE_STRING:
      if (field.type() == Field::TYPE_STRING && !IsWellFormedUtf8(text)) {
        return Expected("UTF-8 text");
      }
      return StoreValue(message, field, std::string(text), &R::SetString, &R::AddString);
    default:
      return StoreMessage(message, field, text);
  }
}

absl::Status ParseFieldAtPath(pb::Message& message, std::string_view path, std::string_view text) {
  std::vector<const pb::FieldDescriptor*> fields = FieldsAlong(message, path);
  if (fields.empty()) return absl::NotFoundError("there is no such field");
  const pb::FieldDescriptor& field = *fields.back();
  fields.pop_back();
  pb::Message* owner = &message;
  for (const auto* step : fields) owner = owner->GetReflection()->MutableMessage(owner, step);

  if (!field.is_packable()) return ParseField(*owner, field, text);
  const std::vector<std::string> items = absl::StrSplit(std::string(text), ',');
  for (const std::string& item : items) {
    if (absl::Status status = ParseField(*owner, field, item); !status.ok()) return status;
  }
  return absl::OkStatus();
}

std::string NearestFieldPath(const pb::Message& message, std::string name) {
  std::replace(name.begin(), name.end(), '-', '_');
  constexpr int kDeepest = 3;
  std::vector<std::pair<std::string, const pb::Descriptor*>> places = {
      {"", message.GetDescriptor()}};
  for (size_t next = 0; next < places.size(); ++next) {
    const auto [prefix, type] = places[next];
    if (FieldAtPath(message, prefix + name) != nullptr) return prefix + name;
    if (std::count(prefix.begin(), prefix.end(), '.') == kDeepest) continue;
    for (int index = 0; index < type->field_count(); ++index) {
      const pb::FieldDescriptor& field = *type->field(index);
      if (field.message_type() != nullptr && !field.is_repeated() &&
          field.message_type()->well_known_type() == 0) {
        places.emplace_back(prefix + std::string(field.name()) + ".", field.message_type());
      }
    }
  }
  for (const char* ending : {"_column", "s", "_columns"}) {
    for (const auto& [prefix, type] : places) {
      if (std::string path = prefix + name + ending; FieldAtPath(message, path) != nullptr)
        return path;
    }
  }
  return name;
}

const pb::FieldDescriptor* FieldAtPath(const pb::Message& message, std::string_view path) {
  const std::vector<const pb::FieldDescriptor*> fields = FieldsAlong(message, path);
  return fields.empty() ? nullptr : fields.back();
}

}  // namespace rankbound

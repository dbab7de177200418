#include "proto/text/typed_names.h"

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

}  // namespace rankbound

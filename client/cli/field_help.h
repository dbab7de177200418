#ifndef RANKBOUND_CLIENT_CLI_FIELD_HELP_H_
#define RANKBOUND_CLIENT_CLI_FIELD_HELP_H_

#include <string>
#include <string_view>

namespace google::protobuf {
class FieldDescriptor;
}

namespace rankbound::cli {

// The first paragraph of a field's comment in the protos, as one line. A paragraph such as "As in
// EvaluateRequest." stands for that of the field with the same name in that message.
std::string FieldHelp(const google::protobuf::FieldDescriptor& field);

// A FileDescriptorSet of the protos with their comments, which generated code lacks. The build
// writes this function with cmake/embed.cmake.
std::string_view CommentedProtos();

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_FIELD_HELP_H_

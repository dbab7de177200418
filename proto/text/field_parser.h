#ifndef RANKBOUND_PROTO_TEXT_FIELD_PARSER_H_
#define RANKBOUND_PROTO_TEXT_FIELD_PARSER_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace google::protobuf {
class FieldDescriptor;
class Message;
}  // namespace google::protobuf

namespace rankbound {

// Sets a field, or adds to a repeated one, from text as a person types it: enums without their
// prefix in any case ("rank-ascent"), durations such as "90s", "1h30m" or "7d", times in RFC 3339.
// An error says what was expected, and leaves naming the place to the caller.
absl::Status ParseField(google::protobuf::Message& message,
                        const google::protobuf::FieldDescriptor& field, std::string_view text);

// The same for a path such as "table.options.delimiter", as flags and query parameters use it.
// A repeated number takes a comma-separated list. NOT_FOUND if there is no such field.
absl::Status ParseFieldAtPath(google::protobuf::Message& message, std::string_view path,
                              std::string_view text);

// The path of the nearest field that a name means as people write it: "delimiter" is
// "table.options.delimiter", "class-score" is "class_scores" and "fold" is "fold_column". The name
// itself if there is none.
std::string NearestFieldPath(const google::protobuf::Message& message, std::string name);

// Null if there is no such field.
const google::protobuf::FieldDescriptor* FieldAtPath(const google::protobuf::Message& message,
                                                     std::string_view path);

}  // namespace rankbound

#endif  // RANKBOUND_PROTO_TEXT_FIELD_PARSER_H_

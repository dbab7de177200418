#include "client/cli/field_help.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "client/cli/failure.h"

namespace rankbound::cli {
namespace {

const google::protobuf::DescriptorPool& CommentedPool() {
  static const auto* const kPool = [] {
    google::protobuf::FileDescriptorSet files;
    OrFail(files.ParseFromString(std::string(CommentedProtos()))
               ? absl::OkStatus()
               : absl::InternalError("the embedded protos are damaged"));
    auto* pool = new google::protobuf::DescriptorPool;
    for (const auto& file : files.file()) pool->BuildFile(file);
    return pool;
  }();
  return *kPool;
}

std::string FirstParagraphOf(const std::string& field_name) {
  const auto* field = CommentedPool().FindFieldByName(field_name);
  google::protobuf::SourceLocation source;
  if (field == nullptr || !field->GetSourceLocation(&source)) {
    throw Failure{absl::InternalError("the protos do not describe " + field_name)};
  }
  const std::string lines = source.leading_comments.substr(0, source.leading_comments.find("\n\n"));
  return absl::StrJoin(absl::StrSplit(lines, absl::ByAnyChar(" \n"), absl::SkipEmpty()), " ");
}

}  // namespace

std::string FieldHelp(const google::protobuf::FieldDescriptor& field) {
  std::string help = FirstParagraphOf(std::string(field.full_name()));
  for (absl::string_view message = help; absl::ConsumePrefix(&message, "As in "); message = help) {
    // The sentence's full stop parts the message's name from the field's.
    help = FirstParagraphOf("rankbound.v1." + std::string(message) + std::string(field.name()));
  }
  return help;
}

}  // namespace rankbound::cli

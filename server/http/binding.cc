#include "server/http/binding.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "core/base/status.h"
#include "proto/text/field_parser.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/common/json_reader.h"

namespace rankbound::server {
namespace {

using google::protobuf::Message;

bool CarriesTable(const Message& request) { return FieldAtPath(request, "table.data") != nullptr; }
bool CarriesOtherFile(const Message& request) { return FieldAtPath(request, "data") != nullptr; }

void SetFilePiece(const std::string& piece, Message& request) {
  ParseFieldAtPath(request, CarriesTable(request) ? "table.data" : "data", piece).IgnoreError();
}

absl::Status BindJsonBody(Body& body, const Limits& limits, Work& work, Message& request) {
  // The joined text, and simdjson's padded copy, unescaped strings, index and tape.
  constexpr int64_t kParserBytes = 4 * sizeof(char) + sizeof(uint32_t) + sizeof(uint64_t);
  // At worst every "{}," makes a message, whose pointer lies in an array that grows by doubling.
  constexpr int64_t kElementBytes =
      std::max(sizeof(v1::BinCount), sizeof(v1::ScoreArray)) + 3 * sizeof(Message*);
  constexpr int64_t kBytesPerByte = kParserBytes + kElementBytes / 3;
  RB_RETURN_IF_ERROR(work.Reserve(body.size() * kBytesPerByte, "the JSON body"));
  RB_RETURN_IF_ERROR(ParseJson(body.Joined(), limits.table.max_json_depth, request));
  body.Clear();
  return absl::OkStatus();
}

absl::Status BindBody(HttpRequest& http, const Limits& limits, Work& work, Message& request) {
  if (http.body.empty()) return absl::OkStatus();
  if (CarriesTable(request)) {
    const std::string_view start = http.body.front();
    const bool is_object =
        start.substr(std::min(start.size(), start.find_first_not_of(" \t\r\n"))).starts_with('{');
    const std::string type = http.content_type.substr(0, http.content_type.find(';'));
    if (is_object && absl::EqualsIgnoreCase(type, "application/json")) {
      return BindJsonBody(http.body, limits, work, request);
    }
    // `curl -d` does not say that it sends JSON. A file of JSON Lines is no valid request.
    if (is_object && http.body.size() == std::ssize(start)) {
      if (BindJsonBody(http.body, limits, work, request).ok()) return absl::OkStatus();
      request.Clear();
    }
  } else if (!CarriesOtherFile(request)) {
    return BindJsonBody(http.body, limits, work, request);
  }
  SetFilePiece(http.body.TakeFront(), request);
  return absl::OkStatus();
}

}  // namespace

absl::Status BindRequest(HttpRequest& http, const Limits& limits, Work& work, Message& request) {
  RB_RETURN_IF_ERROR(BindBody(http, limits, work, request));
  for (const auto& [name, value] : http.query) {
    const absl::Status status = ParseFieldAtPath(request, NearestFieldPath(request, name), value);
    if (!status.ok()) {
      return InvalidArgument("query parameter {} = {}: {}", Quoted(name), Quoted(value),
                             std::string(status.message()));
    }
  }
  if (!http.id.empty() && !ParseFieldAtPath(request, "name", http.id).ok()) {
    return InvalidArgument("{} is not a valid name", Quoted(http.id));
  }
  return absl::OkStatus();
}

bool TakeFilePiece(Body& body, Message& request) {
  if (body.empty()) return false;
  request.Clear();
  SetFilePiece(body.TakeFront(), request);
  return true;
}

}  // namespace rankbound::server

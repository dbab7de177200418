#include "server/rpc/errors.h"

#include <algorithm>

#include "server/app/call/call_supervisor.h"
#include "server/report/notices.h"

namespace rankbound::server {
namespace {

// A gRPC client replaces an error whose trailers pass 8 KiB with one of its own.
bool FitsInTrailers(const std::string& message, const std::string& details) {
  constexpr size_t kMostBytes = 7500;
  const size_t percent_encoded = std::count_if(message.begin(), message.end(), [](char byte) {
    return byte < ' ' || byte > '~' || byte == '%';
  });
  const size_t details_in_base64 = details.size() * 4 / 3;
  return message.size() + 2 * percent_encoded + details_in_base64 <= kMostBytes;
}

}  // namespace

grpc::Status ToGrpc(const absl::Status& status) {
  const auto code = static_cast<grpc::StatusCode>(status.code());
  const v1::Notice notice = NoticeOf(SendableMessage(status));
  const std::string message = PlainText(notice);
  if (!NamesAField(notice)) return {code, message};

  v1::ErrorStatus error;
  error.set_code(code);
  error.set_message(message);
  auto& detail = *error.add_details();
  detail.set_type_url(kNoticeTypeUrl);
  detail.set_value(notice.SerializeAsString());
  const std::string details = error.SerializeAsString();
  return {code, message, FitsInTrailers(message, details) ? details : ""};
}

}  // namespace rankbound::server

#include "client/cpp/errors.h"

#include "proto/text/notice_text.h"

namespace rankbound::client {

std::optional<v1::Notice> NoticeOf(const absl::Status& status) {
  const auto payload = status.GetPayload(kNoticeTypeUrl);
  v1::Notice notice;
  if (!payload.has_value() || !notice.ParseFromString(std::string(*payload))) return std::nullopt;
  return notice;
}

absl::Status StatusOf(const v1::Run& run) {
  const v1::RunError& error = run.error();
  absl::Status status(static_cast<absl::StatusCode>(error.code()), error.message());
  if (NamesAField(error.detail())) {
    // Debian's Abseil has no constructor from a temporary string that clang 18 or later can link.
    const std::string detail = error.detail().SerializeAsString();
    status.SetPayload(kNoticeTypeUrl, absl::Cord(detail));
  }
  return status;
}

}  // namespace rankbound::client

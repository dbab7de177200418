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
    status.SetPayload(kNoticeTypeUrl, absl::Cord(error.detail().SerializeAsString()));
  }
  return status;
}

}  // namespace rankbound::client

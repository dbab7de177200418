#ifndef RANKBOUND_CLIENT_CPP_ERRORS_H_
#define RANKBOUND_CLIENT_CPP_ERRORS_H_

#include <optional>

#include "absl/status/status.h"
#include "rankbound/v1/notice.pb.h"
#include "rankbound/v1/training.pb.h"

namespace rankbound::client {

// The message of a failed call, cut at the request fields that it names. Empty if it names none.
// SpelledText, in proto/text/notice_text.h, puts it together again in a spelling of your own.
std::optional<v1::Notice> NoticeOf(const absl::Status& status);

// Why a run made no model, in the form of a failed call. OK if it has not failed.
absl::Status StatusOf(const v1::Run& run);

}  // namespace rankbound::client

#endif  // RANKBOUND_CLIENT_CPP_ERRORS_H_

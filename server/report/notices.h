#ifndef RANKBOUND_SERVER_REPORT_NOTICES_H_
#define RANKBOUND_SERVER_REPORT_NOTICES_H_

#include <string>
#include <string_view>

#include "proto/text/notice_text.h"
#include "rankbound/v1/notice.pb.h"

namespace rankbound::server {

// Cuts an error or a warning at the fields that it names, as core/base/status.h describes. A limit
// becomes plain words: the flag of rankbound-server that sets it, which is the same for all
// callers.
v1::Notice NoticeOf(std::string_view message);

// Gives each warning of a response its detail. Call it once the last warning has been added.
template <typename Response>
void DetailWarnings(Response& response) {
  response.clear_warning_details();
  for (std::string& warning : *response.mutable_warnings()) {
    warning = PlainText(*response.add_warning_details() = NoticeOf(warning));
  }
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_NOTICES_H_

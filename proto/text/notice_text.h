#ifndef RANKBOUND_PROTO_TEXT_NOTICE_TEXT_H_
#define RANKBOUND_PROTO_TEXT_NOTICE_TEXT_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "rankbound/v1/notice.pb.h"

namespace rankbound {

// The type of a Notice among the details of a status.
inline constexpr char kNoticeTypeUrl[] = "type.googleapis.com/rankbound.v1.Notice";

// The whole message, with each field in backticks.
std::string PlainText(const v1::Notice& notice);

// The whole message, with each part that names a field written by `spell_field`.
std::string SpelledText(const v1::Notice& notice,
                        absl::FunctionRef<std::string(const v1::NoticePart&)> spell_field);

bool NamesAField(const v1::Notice& notice);

}  // namespace rankbound

#endif  // RANKBOUND_PROTO_TEXT_NOTICE_TEXT_H_

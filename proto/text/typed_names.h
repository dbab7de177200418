#ifndef RANKBOUND_PROTO_TEXT_TYPED_NAMES_H_
#define RANKBOUND_PROTO_TEXT_TYPED_NAMES_H_

#include <string>
#include <string_view>

#include "rankbound/v1/settings.pb.h"

namespace google::protobuf {
class EnumValueDescriptor;
}

namespace rankbound {

// A name as a person types it: "max_depth" and "MAX_DEPTH" are "max-depth".
std::string AsTyped(std::string_view name);

// The same without the enum's own prefix: LEARNER_RANK_ASCENT is "rank-ascent".
std::string AsTyped(const google::protobuf::EnumValueDescriptor& value);

// The flags of `rankbound train` that give these settings, with numbers to four digits.
std::string SettingsAsFlags(const v1::Settings& settings);

}  // namespace rankbound

#endif  // RANKBOUND_PROTO_TEXT_TYPED_NAMES_H_

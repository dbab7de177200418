#ifndef RANKBOUND_PROTO_TEXT_SETTINGS_FLAGS_H_
#define RANKBOUND_PROTO_TEXT_SETTINGS_FLAGS_H_

#include <string>

#include "rankbound/v1/settings.pb.h"

namespace rankbound {

// The flags of `rankbound train` that give these settings, with numbers to four digits.
std::string SettingsAsFlags(const v1::Settings& settings);

}  // namespace rankbound

#endif  // RANKBOUND_PROTO_TEXT_SETTINGS_FLAGS_H_

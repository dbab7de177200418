#ifndef RANKBOUND_SERVER_APP_COMMON_LOG_H_
#define RANKBOUND_SERVER_APP_COMMON_LOG_H_

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace rankbound::server {

enum class LogLevel { kDebug, kInfo, kWarning, kError, kOff };

// Nothing is logged until this is called.
void StartLogging(LogLevel least);

// Writes one JSON object a line to standard error. Values must be UTF-8, and stay data.
void Log(LogLevel level, std::string_view event,
         std::initializer_list<std::pair<std::string_view, std::string>> fields = {});

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_COMMON_LOG_H_

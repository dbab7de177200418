#include "server/app/common/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>

#include "proto/text/json_writer.h"

namespace rankbound::server {
namespace {

spdlog::logger* logger = nullptr;

spdlog::level::level_enum SpdlogLevel(LogLevel level) {
  using spdlog::level::level_enum;
  constexpr std::array kLevels = {level_enum::debug, level_enum::info, level_enum::warn,
                                  level_enum::err, level_enum::off};
  return kLevels[static_cast<size_t>(level)];
}

}  // namespace

void StartLogging(LogLevel least) {
  // Never freed: gRPC's threads may log while the process exits.
  logger = new spdlog::logger("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})",
                      spdlog::pattern_time_type::utc);
  logger->set_level(SpdlogLevel(least));
}

void Log(LogLevel level, std::string_view event,
         std::initializer_list<std::pair<std::string_view, std::string>> fields) {
  if (logger == nullptr || !logger->should_log(SpdlogLevel(level))) return;
  std::string members = "\"event\":" + JsonString(event);
  for (const auto& [key, value] : fields)
    members += "," + JsonString(key) + ":" + JsonString(value);
  logger->log(SpdlogLevel(level), members);
}

}  // namespace rankbound::server

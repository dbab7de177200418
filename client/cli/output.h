#ifndef RANKBOUND_CLIENT_CLI_OUTPUT_H_
#define RANKBOUND_CLIENT_CLI_OUTPUT_H_

#include <string>
#include <string_view>
#include <vector>

namespace google::protobuf {
class Timestamp;
}

namespace rankbound::cli {

// Results, to standard output. Throws Failure if they cannot be written.
void Print(std::string_view text);
void PrintLine(std::string_view line = "");
// Columns padded to line up. Control characters in a cell are shown as spaces.
void PrintTable(const std::vector<std::vector<std::string>>& rows, std::string_view indent = "");

// To standard error.
void Warn(std::string_view warning);
template <typename Warnings>
void WarnAll(const Warnings& warnings) {
  for (const std::string& warning : warnings) Warn(warning);
}

// Such as "2025-03-01 12:00:00", in UTC.
std::string FormatTime(const google::protobuf::Timestamp& time);

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_OUTPUT_H_

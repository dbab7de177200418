#include "client/cli/output.h"

#include <fmt/format.h>
#include <google/protobuf/timestamp.pb.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/time/time.h"
#include "client/cli/failure.h"

namespace rankbound::cli {

void Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    FailUsage(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void PrintLine(std::string_view line) { Print(fmt::format("{}\n", line)); }

void PrintTable(const std::vector<std::vector<std::string>>& rows, std::string_view indent) {
  const auto characters = [](const std::string& cell) -> size_t {
    return std::count_if(cell.begin(), cell.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
  };
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], characters(row[column]));
    }
  }
  for (const auto& row : rows) {
    std::string line(indent);
    for (size_t column = 0; column < row.size(); ++column) {
      line.append(row[column]).append(widths[column] - characters(row[column]) + 2, ' ');
    }
    std::replace_if(line.begin(), line.end(), absl::ascii_iscntrl, ' ');
    absl::StripTrailingAsciiWhitespace(&line);
    PrintLine(line);
  }
}

void Warn(std::string_view warning) { fmt::print(stderr, "warning: {}\n", warning); }

std::string FormatTime(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%S", absl::FromUnixSeconds(time.seconds()),
                          absl::UTCTimeZone());
}

}  // namespace rankbound::cli

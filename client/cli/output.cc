#include "client/cli/output.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

#include "client/cli/failure.h"

namespace rankbound::cli {

void Print(std::string_view text) {
  // Into a pipe or a file, data such as a table's cells must pass unchanged.
  static const bool is_terminal = isatty(STDOUT_FILENO) == 1;
  const std::string printable = is_terminal ? Printable(text) : "";
  if (is_terminal) text = printable;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    FailUsage(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void PrintLine(std::string_view line) { Print(fmt::format("{}\n", Printable(line))); }

void PrintTable(const v1::TextTable& table) { Print(TableAsText(table)); }

void Warn(std::string_view warning) { fmt::print(stderr, "warning: {}\n", Printable(warning)); }

}  // namespace rankbound::cli

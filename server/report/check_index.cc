#include "server/report/check_index.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace rankbound::server {

bool CheckIndex::Add(const std::string& text, int check) {
  const auto [place, is_new] = places_.try_emplace(text, entries_.size());
  if (is_new) entries_.push_back({text, {}});
  std::vector<int>& checks = entries_[place->second].checks;
  if (checks.empty() || checks.back() != check) checks.push_back(check);
  return is_new;
}

std::string ChecksText(const std::vector<int>& checks) {
  std::vector<std::string> runs;
  for (size_t first = 0; first < checks.size();) {
    size_t last = first;
    while (last + 1 < checks.size() && checks[last + 1] == checks[last] + 1) ++last;
    if (last == first + 1) last = first;
    runs.push_back(last == first ? fmt::to_string(checks[first] + 1)
                                 : fmt::format("{} to {}", checks[first] + 1, checks[last] + 1));
    first = last + 1;
  }
  const char* noun = checks.size() == 1 ? "check" : "checks";
  if (runs.size() < 2) return fmt::format("{} {}", noun, fmt::join(runs, ""));
  return fmt::format("{} {} and {}", noun, fmt::join(runs.begin(), runs.end() - 1, ", "),
                     runs.back());
}

}  // namespace rankbound::server

#include "server/app/monitor/storage/pending_change.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "core/base/status.h"

namespace rankbound::server {

void PendingChange::Add(MonitorChange step) {
  if (!change_.windows.empty()) {
    absl::flat_hash_set<int64_t> replaced;
    for (const auto& window : step.windows) replaced.insert(window.window);
    std::erase_if(change_.windows, [&](const auto& old) { return replaced.contains(old.window); });
  }
  std::move(step.windows.begin(), step.windows.end(), std::back_inserter(change_.windows));
  std::move(step.pages.begin(), step.pages.end(), std::back_inserter(change_.pages));
  std::move(step.marks.begin(), step.marks.end(), std::back_inserter(change_.marks));
  for (const int64_t run : step.dropped_runs) {
    if (run != change_.revision) change_.dropped_runs.push_back(run);
  }
  if (step.run.has_value()) change_.run = std::move(step.run);
}

absl::Status PendingChange::VisitPages(std::string_view name, int64_t window, int64_t last_revision,
                                       BytesVisitor visit) {
  for (auto page = change_.pages.rbegin(); page != change_.pages.rend(); ++page) {
    if (page->window == window) RB_RETURN_IF_ERROR(visit(page->bytes));
  }
  return real_.monitors().VisitPages(name, window, last_revision, visit);
}

absl::Status PendingChange::VisitBlocks(std::string_view name, int64_t run,
                                        std::span<const int64_t> blocks, BytesVisitor visit) {
  if (run != change_.revision || !change_.run.has_value()) {
    return real_.monitors().VisitBlocks(name, run, blocks, visit);
  }
  for (const int64_t block : blocks) RB_RETURN_IF_ERROR(visit(change_.run->blocks[block]));
  return absl::OkStatus();
}

absl::StatusOr<std::optional<std::string>> PendingChange::Mark(std::string_view name,
                                                               std::string_view key) {
  for (auto mark = change_.marks.rbegin(); mark != change_.marks.rend(); ++mark) {
    if (mark->key == key) return mark->body;
  }
  return real_.monitors().Mark(name, key);
}

}  // namespace rankbound::server

#include "server/app/monitor/storage/page_merging.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace rankbound::server {
namespace {

// False if the page is not whole rows.
bool AppendRowsOfPage(std::string_view bytes, std::vector<MonitorRow>& rows) {
  const auto page = EncodedRows::From(bytes);
  if (!page.has_value()) return false;
  for (size_t at = 0; at < page->size(); ++at) rows.push_back((*page)[at]);
  return true;
}

// Figures are worked out from the pages up to some revision while appends go on, and that reader
// would miss rows that had moved into a later page. None that matters is behind this revision.
int64_t LastRevisionToMerge(const stored::Window& window, int64_t revision) {
  constexpr int64_t kRevisionsAReaderMayLag = 2000;
  return std::max(window.figured_revision(), revision - kRevisionsAReaderMayLag);
}

}  // namespace

void JoinPagesOfAGroup(MonitorChange& change) {
  std::map<int64_t, std::vector<MonitorRow>> rows;
  for (auto page = change.pages.rbegin(); page != change.pages.rend(); ++page) {
    AppendRowsOfPage(page->bytes, rows[page->window]);
  }
  change.pages.clear();
  for (const auto& [window, own] : rows) change.pages.push_back({window, EncodeRows(own)});
}

void MergeSmallPages(const MonitorState& before, MonitorStore& store, MonitorChange& change) {
  constexpr int64_t kRowsBetweenMerges = 256;
  constexpr int64_t kMostRowsOfATrickle = 64;
  constexpr int64_t kFewestPagesToMerge = 4;
  for (const auto& [index, bytes] : change.pages) {
    const Window* window = before.FindWindow(index);
    const auto page = EncodedRows::From(bytes);
    if (window == nullptr || !page.has_value()) continue;
    const auto added = static_cast<int64_t>(page->size());
    const int64_t since_last = window->stored().paged_rows() % kRowsBetweenMerges;
    if (added > kMostRowsOfATrickle || since_last + added < kRowsBetweenMerges) continue;

    MonitorChange::MergedPage merged = {index,
                                        LastRevisionToMerge(window->stored(), before.revision)};
    std::vector<MonitorRow> rows;
    const absl::Status status =
        store.VisitSmallPages(before.name(), index, merged.revision, [&](std::string_view small) {
          ++merged.replaced;
          return AppendRowsOfPage(small, rows) ? absl::OkStatus() : DamagedMonitor(before.name());
        });
    if (!status.ok() || merged.replaced < kFewestPagesToMerge) continue;
    merged.bytes = EncodeRows(rows);
    change.merged_pages.push_back(std::move(merged));
  }
}

}  // namespace rankbound::server

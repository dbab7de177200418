#include "server/app/monitor/intake/id_index.h"

#include <algorithm>
#include <numeric>

#include "core/base/parallel.h"
#include "core/base/status.h"

namespace rankbound::server {
namespace {

// About four blocks fill a page of the database.
constexpr int64_t kRowsABlock = 22;
// A merge holds up the append that causes it, so runs stop growing here.
constexpr int64_t kMostRowsToMerge = 2'000'000;

// The places in `keys` of those that are still sought and that the filter admits.
std::vector<size_t> CandidatesIn(const KeyFilter& filter, std::span<const RowKey> keys,
                                 std::span<const size_t> sought) {
  constexpr size_t kAhead = 16;
  std::vector<size_t> candidates;
  for (size_t at = 0; at < sought.size(); ++at) {
    if (at + kAhead < sought.size()) filter.Prefetch(keys[sought[at + kAhead]]);
    if (filter.MayHold(keys[sought[at]])) candidates.push_back(sought[at]);
  }
  return candidates;
}

// How many of the newest runs to merge with `rows` new ones: as many as fit, if that makes the
// largest of them sixteen times larger, or four times for a run that is then about full. So a row
// is rewritten once for each such growth.
int RunsToMerge(const stored::Book& book, int64_t rows) {
  int count = 0;
  int64_t total = rows;
  int64_t largest = rows;
  for (int back = 1; back <= book.runs_size(); ++back) {
    const int64_t size = book.runs(book.runs_size() - back).rows();
    total += size;
    largest = std::max(largest, size);
    if (total > kMostRowsToMerge) break;
    if (total >= (3 * total > kMostRowsToMerge ? 4 : 16) * largest) count = back;
  }
  return count;
}

// `newer`, and those rows of the run that it does not replace and that are still kept.
absl::StatusOr<std::vector<MonitorRow>> MergedWithRun(std::span<const MonitorRow> newer,
                                                      const stored::IdRun& run,
                                                      const MonitorState& state,
                                                      MonitorStore& store) {
  std::vector<int64_t> blocks(run.blocks());
  std::iota(blocks.begin(), blocks.end(), 0);
  std::vector<MonitorRow> merged;
  merged.reserve(newer.size() + run.rows());
  auto next = newer.begin();
  RB_RETURN_IF_ERROR(store.VisitBlocks(state.name(), run.number(), blocks, [&](auto bytes) {
    const auto rows = EncodedRows::From(bytes);
    if (!rows.has_value()) return DamagedMonitor(state.name());
    for (size_t at = 0; at < rows->size(); ++at) {
      const MonitorRow row = (*rows)[at];
      while (next != newer.end() && next->key < row.key) merged.push_back(*next++);
      const bool replaced = next != newer.end() && next->key == row.key;
      if (!replaced && state.Keeps(row.time, row.has_window())) merged.push_back(row);
    }
    return absl::OkStatus();
  }));
  merged.insert(merged.end(), next, newer.end());
  return merged;
}

void AddRun(std::span<const MonitorRow> rows, MonitorState& state, MonitorChange& change) {
  stored::IdRun& run = *state.book().add_runs();
  run.set_number(change.revision);
  run.set_rows(std::ssize(rows));
  run.set_blocks(std::ssize(rows) / kRowsABlock + 1);
  std::array<Micros, 2> newest = {-1, -1};
  auto filter = std::make_shared<KeyFilter>(rows.size());
  for (const MonitorRow& row : rows) {
    filter->Add(row.key);
    newest[row.has_window()] = std::max(newest[row.has_window()], row.time);
  }
  run.set_newest_unmatched_time(newest[0]);
  run.set_newest_scored_time(newest[1]);

  change.run = {.filter = filter->bytes()};
  size_t end = 0;
  for (uint64_t block = 0; std::cmp_less(block, run.blocks()); ++block) {
    const size_t begin = end;
    while (end < rows.size() && RangeOfKey(rows[end].key, run.blocks()) == block) ++end;
    change.run->blocks.push_back(EncodeRows(rows.subspan(begin, end - begin)));
  }
  state.filters[run.number()] = std::move(filter);
}

void DropRunAt(int place, MonitorState& state, MonitorChange& change) {
  auto& runs = *state.book().mutable_runs();
  change.dropped_runs.push_back(runs[place].number());
  state.filters.erase(runs[place].number());
  runs.DeleteSubrange(place, 1);
}

absl::Status FindInRuns(const MonitorState& state, RunNumbers runs, MonitorStore& store,
                        std::span<const RowKey> keys,
                        absl::FunctionRef<void(size_t, const MonitorRow&)> found) {
  std::vector<size_t> sought(keys.size());
  std::iota(sought.begin(), sought.end(), 0);
  std::vector<bool> is_found(keys.size());
  size_t found_but_listed = 0;
  for (int place = state.book().runs_size(); place-- > 0 && !sought.empty();) {
    const stored::IdRun& run = state.book().runs(place);
    if (run.number() < runs.first || run.number() > runs.last) continue;
    std::vector<size_t> candidates = CandidatesIn(*state.filters.at(run.number()), keys, sought);
    std::erase_if(candidates, [&](size_t at) { return is_found[at]; });
    if (candidates.empty()) continue;
    const auto block_of = [&](size_t at) {
      return static_cast<int64_t>(RangeOfKey(keys[at], run.blocks()));
    };
    std::vector<int64_t> blocks;
    for (const size_t at : candidates) {
      if (blocks.empty() || blocks.back() != block_of(at)) blocks.push_back(block_of(at));
    }
    auto next = candidates.begin();
    RB_RETURN_IF_ERROR(store.VisitBlocks(state.name(), run.number(), blocks, [&](auto bytes) {
      const auto rows = EncodedRows::From(bytes);
      if (!rows.has_value()) return DamagedMonitor(state.name());
      size_t row = 0;
      for (const int64_t block = block_of(*next);
           next != candidates.end() && block_of(*next) == block; ++next) {
        while (row < rows->size() && rows->key(row) < keys[*next]) ++row;
        if (row == rows->size() || rows->key(row) != keys[*next]) continue;
        found(*next, (*rows)[row]);
        is_found[*next] = true;
        ++found_but_listed;
      }
      return absl::OkStatus();
    }));
    if (found_but_listed * 8 < sought.size()) continue;
    std::erase_if(sought, [&](size_t at) { return is_found[at]; });
    found_but_listed = 0;
  }
  return absl::OkStatus();
}

}  // namespace

int64_t LastLastingRun(const MonitorState& state) {
  constexpr int64_t kFewestRows = 10'000;
  int64_t last = 0;
  for (const stored::IdRun& run : state.book().runs()) {
    if (run.rows() >= kFewestRows) last = run.number();
  }
  return last;
}

absl::Status FindRowsById(const MonitorState& state, RunNumbers runs, MonitorStore& store,
                          std::span<const RowKey> keys,
                          absl::FunctionRef<void(size_t, const MonitorRow&)> found) {
  // Each id that is found costs a read of its own, so reading is most of what a label costs.
  constexpr size_t kKeysATask = 8192;
  std::vector<absl::Status> results(keys.size() / kKeysATask + 1);
  ParallelRanges(keys.size(), kKeysATask, [&](size_t begin, size_t end) {
    results[begin / kKeysATask] =
        FindInRuns(state, runs, store, keys.subspan(begin, end - begin),
                   [&](size_t at, const MonitorRow& row) { found(begin + at, row); });
  });
  for (const absl::Status& result : results) RB_RETURN_IF_ERROR(result);
  return absl::OkStatus();
}

absl::Status IndexRows(std::vector<MonitorRow> rows, MonitorStore& store, Work& work,
                       MonitorState& state, MonitorChange& change) {
  if (rows.empty()) return absl::OkStatus();
  const auto& runs = state.book().runs();
  // A commit stores one run, so an earlier batch of the same commit gives its own up.
  if (!runs.empty() && runs.rbegin()->number() == change.revision) {
    RB_ASSIGN_OR_RETURN(rows, MergedWithRun(rows, *runs.rbegin(), state, store));
    DropRunAt(runs.size() - 1, state, change);
    AddRun(rows, state, change);
    return absl::OkStatus();
  }
  int count = RunsToMerge(state.book(), std::ssize(rows));
  int64_t merged_rows = 0;
  for (int back = 1; back <= count; ++back) merged_rows += runs[runs.size() - back].rows();
  // A merge only saves time later, so it is left out when memory is short.
  const auto lease = work.Borrow(merged_rows * 2 * int64_t{sizeof(MonitorRow)}, "merging ids");
  for (count = lease.ok() ? count : 0; count > 0; --count) {
    RB_ASSIGN_OR_RETURN(rows, MergedWithRun(rows, *runs.rbegin(), state, store));
    DropRunAt(runs.size() - 1, state, change);
  }
  AddRun(rows, state, change);
  return absl::OkStatus();
}

void DropExpiredRuns(MonitorState& state, MonitorChange& change) {
  for (int place = state.book().runs_size(); place-- > 0;) {
    const stored::IdRun& run = state.book().runs(place);
    if (!state.Keeps(run.newest_scored_time(), /*has_score=*/true) &&
        !state.Keeps(run.newest_unmatched_time(), /*has_score=*/false)) {
      DropRunAt(place, state, change);
    }
  }
}

}  // namespace rankbound::server

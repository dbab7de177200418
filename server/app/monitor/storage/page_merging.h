#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_PAGE_MERGING_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_PAGE_MERGING_H_

#include "server/app/monitor/monitor_state.h"

// Reading a window takes time for each page, so rows that come one by one must not get a page each.
// A merged page keeps every version of a row, newest first.
namespace rankbound::server {

// Makes one page of those that several small batches have given one window in `change`.
void JoinPagesOfAGroup(MonitorChange& change);

// Now and then has `change` replace the small stored pages of a window that it adds a small one to.
// `before` is the stored revision. A merge only saves time later, so one that fails is left out.
void MergeSmallPages(const MonitorState& before, MonitorStore& store, MonitorChange& change);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_PAGE_MERGING_H_

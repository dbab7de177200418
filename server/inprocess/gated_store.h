#ifndef RANKBOUND_SERVER_INPROCESS_GATED_STORE_H_
#define RANKBOUND_SERVER_INPROCESS_GATED_STORE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "server/store/store.h"

namespace rankbound::server {

// An empty store in memory, whose transactions wait while the gate is closed. A process that forks
// behind the closed gate therefore gives its child a store that is whole and not locked.
absl::StatusOr<std::unique_ptr<Store>> GatedStore();

// One gate serves all such stores. Closing it waits for the transaction that is under way.
void CloseStoreGate();
void OpenStoreGate();

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_INPROCESS_GATED_STORE_H_

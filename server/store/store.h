#ifndef RANKBOUND_SERVER_STORE_STORE_H_
#define RANKBOUND_SERVER_STORE_STORE_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/store/content_store.h"
#include "server/store/lease_store.h"
#include "server/store/monitor_store.h"
#include "server/store/resource_store.h"

namespace rankbound::server {

// All that the server keeps. An implementation must pass tests/server/store_test.cc. It fails with
// RESOURCE_EXHAUSTED when it is full, with DATA_LOSS when what it reads is not what was written,
// and with UNAVAILABLE when it cannot be reached, in which case a write may have happened.
// Thread-safe.
class Store {
 public:
  virtual ~Store() = default;

  // OK, or else what every transaction fails with because this store keeps nothing.
  virtual absl::Status CheckStateful() const { return absl::OkStatus(); }
  // Whether other processes may be changing it.
  virtual bool is_shared() const { return false; }
  // Looks for damage that reading each record would not show, as in the database's indexes.
  virtual absl::Status CheckStructure() { return absl::OkStatus(); }

  virtual ResourceStore& resources() = 0;
  virtual ContentStore& contents() = 0;
  virtual MonitorStore& monitors() = 0;
  virtual LeaseStore& leases() = 0;
};

// Where a store is kept, whether or not it exists yet.
class StoreLocation {
 public:
  virtual ~StoreLocation() = default;

  // For messages and logs. It holds no password.
  virtual std::string Description() const = 0;

  // Creates the store or brings its format up to date. Refuses one that a newer version wrote.
  virtual absl::StatusOr<std::unique_ptr<Store>> Open() const = 0;
  // Changes nothing there. A server may be running.
  virtual absl::StatusOr<std::unique_ptr<Store>> OpenToRead() const = 0;

  // DATA_LOSS if changes that were acknowledged are gone, though what is left may be sound. Open()
  // refuses such a store.
  virtual absl::Status CheckNothingIsLost() const { return absl::OkStatus(); }

  // Writes a consistent copy to a new file, which is a SQLite database. A server may be running.
  virtual absl::Status Backup(const std::string& file) const = 0;
  // Makes such a file the store of a location that has none.
  virtual absl::Status Restore(const std::string& file) const = 0;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_STORE_H_

#ifndef RANKBOUND_SERVER_APP_COMMON_BACKEND_H_
#define RANKBOUND_SERVER_APP_COMMON_BACKEND_H_

#include <functional>

#include "absl/time/time.h"
#include "server/app/common/limits.h"

namespace rankbound {
class MemoryBudget;
}

namespace rankbound::server {

class JobRunner;
class ResourceStore;
class Store;

// What the use cases stand on. All of it outlives them.
struct Backend {
  const Limits& limits;
  MemoryBudget& memory;
  Store& store;
  ResourceStore& resources;  // That of `store`.
  JobRunner& jobs;
  std::function<absl::Time()> now;
  // The time since some start, by a clock that nobody sets.
  std::function<absl::Duration()> steady;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_COMMON_BACKEND_H_

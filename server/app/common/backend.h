#ifndef RANKBOUND_SERVER_APP_COMMON_BACKEND_H_
#define RANKBOUND_SERVER_APP_COMMON_BACKEND_H_

#include <functional>

#include "absl/time/time.h"
#include "server/app/common/limits.h"

namespace rankbound {
class MemoryBudget;
}

namespace rankbound::server {

class Database;
class JobRunner;
class ResourceStore;

// What the use cases stand on. All of it outlives them.
struct Backend {
  const Limits& limits;
  MemoryBudget& memory;
  Database& database;
  ResourceStore& resources;
  JobRunner& jobs;
  std::function<absl::Time()> now;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_COMMON_BACKEND_H_

#ifndef RANKBOUND_SERVER_STORE_SQL_STATELESS_STORE_H_
#define RANKBOUND_SERVER_STORE_SQL_STATELESS_STORE_H_

#include <memory>

#include "server/store/store.h"

namespace rankbound::server {

// Keeps nothing: every transaction fails with FAILED_PRECONDITION.
std::unique_ptr<Store> StatelessStore();

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQL_STATELESS_STORE_H_

#ifndef RANKBOUND_SERVER_RPC_SERVICES_H_
#define RANKBOUND_SERVER_RPC_SERVICES_H_

#include <memory>
#include <vector>

namespace grpc {
class Service;
}

namespace rankbound::server {

class Dispatcher;

// The gRPC face of the use cases. The dispatcher must outlive them.
std::vector<std::unique_ptr<grpc::Service>> NewServices(Dispatcher& dispatcher);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_RPC_SERVICES_H_

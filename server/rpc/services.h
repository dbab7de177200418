#ifndef RANKBOUND_SERVER_RPC_SERVICES_H_
#define RANKBOUND_SERVER_RPC_SERVICES_H_

#include <memory>
#include <string>
#include <vector>

namespace grpc {
class Service;
}

namespace rankbound::server {

class Dispatcher;

struct NamedService {
  std::string name;  // Such as "rankbound.v1.MonitorService".
  bool needs_store = false;
  std::unique_ptr<grpc::Service> service;
};

// The gRPC face of the use cases. The dispatcher must outlive them.
std::vector<NamedService> NewServices(Dispatcher& dispatcher);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_RPC_SERVICES_H_

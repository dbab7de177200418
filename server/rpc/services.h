#ifndef RANKBOUND_SERVER_RPC_SERVICES_H_
#define RANKBOUND_SERVER_RPC_SERVICES_H_

#include <memory>

namespace grpc {
class Service;
}

namespace rankbound::server {

class Dispatcher;

// The gRPC face of each group of use cases. The dispatcher must outlive them.
std::unique_ptr<grpc::Service> NewDatasetService(Dispatcher& dispatcher);
std::unique_ptr<grpc::Service> NewEvaluationService(Dispatcher& dispatcher);
std::unique_ptr<grpc::Service> NewModelService(Dispatcher& dispatcher);
std::unique_ptr<grpc::Service> NewMonitorService(Dispatcher& dispatcher);
std::unique_ptr<grpc::Service> NewTrainingService(Dispatcher& dispatcher);
std::unique_ptr<grpc::Service> NewValidationService(Dispatcher& dispatcher);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_RPC_SERVICES_H_

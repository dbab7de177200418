#include "rankbound/v1/validation.grpc.pb.h"
#include "server/app/validation/validator.h"
#include "server/rpc/dispatcher.h"
#include "server/rpc/services.h"

namespace rankbound::server {
namespace {

class ValidationService final : public v1::ValidationService::Service {
 public:
  explicit ValidationService(Dispatcher& dispatcher)
      : dispatcher_(dispatcher), validator_(dispatcher.application().backend()) {}

  grpc::Status ReadPlan(grpc::ServerContext* context, const v1::ReadPlanRequest* request,
                        v1::ReadPlanResponse* response) override {
    return dispatcher_.Unary(__func__, *context, *response,
                             [&](Work& work) { return validator_.ReadPlan(*request, work); });
  }

  grpc::Status Validate(grpc::ServerContext* context, const v1::ValidateRequest* request,
                        v1::ValidateResponse* response) override {
    RequestStream requests(*request);
    return dispatcher_.Unary(__func__, *context, *response,
                             [&](Work& work) { return validator_.Validate(requests, work); });
  }

  grpc::Status ValidateStream(grpc::ServerContext* context,
                              grpc::ServerReader<v1::ValidateRequest>* reader,
                              v1::ValidateResponse* response) override {
    return dispatcher_.ClientStreaming(
        __func__, *context, *reader, *response,
        [&](auto& requests, Work& work) { return validator_.Validate(requests, work); });
  }

 private:
  Dispatcher& dispatcher_;
  Validator validator_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewValidationService(Dispatcher& dispatcher) {
  return std::make_unique<ValidationService>(dispatcher);
}

}  // namespace rankbound::server

#include "rankbound/v1/evaluation.grpc.pb.h"
#include "server/app/evaluation/evaluator.h"
#include "server/app/model/inspected_data.h"
#include "server/app/table/list_columns.h"
#include "server/rpc/dispatcher.h"
#include "server/rpc/services.h"

namespace rankbound::server {
namespace {

class EvaluationService final : public v1::EvaluationService::Service {
 public:
  explicit EvaluationService(Dispatcher& dispatcher)
      : dispatcher_(dispatcher), evaluator_(dispatcher.application().evaluator()) {}

  grpc::Status Evaluate(grpc::ServerContext* context, const v1::EvaluateRequest* request,
                        v1::EvaluateResponse* response) override {
    RequestStream requests(*request);
    return dispatcher_.Unary(__func__, *context, *response,
                             [&](Work& work) { return evaluator_.Evaluate(requests, work); });
  }

  grpc::Status EvaluateStream(grpc::ServerContext* context,
                              grpc::ServerReader<v1::EvaluateRequest>* reader,
                              v1::EvaluateResponse* response) override {
    return dispatcher_.ClientStreaming(
        __func__, *context, *reader, *response,
        [&](auto& requests, Work& work) { return evaluator_.Evaluate(requests, work); });
  }

  grpc::Status Compare(grpc::ServerContext* context, const v1::CompareRequest* request,
                       v1::CompareResponse* response) override {
    RequestStream requests(*request);
    return dispatcher_.Unary(__func__, *context, *response,
                             [&](Work& work) { return evaluator_.Compare(requests, work); });
  }

  grpc::Status CompareStream(grpc::ServerContext* context,
                             grpc::ServerReader<v1::CompareRequest>* reader,
                             v1::CompareResponse* response) override {
    return dispatcher_.ClientStreaming(
        __func__, *context, *reader, *response,
        [&](auto& requests, Work& work) { return evaluator_.Compare(requests, work); });
  }

  grpc::Status PlanSampleSize(grpc::ServerContext* context,
                              const v1::PlanSampleSizeRequest* request,
                              v1::PlanSampleSizeResponse* response) override {
    return dispatcher_.Unary(__func__, *context, *response,
                             [&](Work& work) { return evaluator_.PlanSampleSize(*request, work); });
  }

  grpc::Status ListColumns(grpc::ServerContext* context,
                           grpc::ServerReader<v1::ListColumnsRequest>* reader,
                           v1::ListColumnsResponse* response) override {
    return dispatcher_.ClientStreaming(
        __func__, *context, *reader, *response, [&](auto& requests, Work& work) {
          return server::ListColumns(requests, dispatcher_.application().backend(), work);
        });
  }

  grpc::Status InspectFeatures(grpc::ServerContext* context,
                               grpc::ServerReader<v1::InspectFeaturesRequest>* reader,
                               v1::InspectFeaturesResponse* response) override {
    return dispatcher_.ClientStreaming(
        __func__, *context, *reader, *response, [&](auto& requests, Work& work) {
          return server::InspectFeatures(requests, dispatcher_.application().backend(), work);
        });
  }

 private:
  Dispatcher& dispatcher_;
  Evaluator& evaluator_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewEvaluationService(Dispatcher& dispatcher) {
  return std::make_unique<EvaluationService>(dispatcher);
}

}  // namespace rankbound::server

#include "server/inprocess/in_process_service.h"

#include <unistd.h>
#include <type_traits>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "server/app/calls.h"
#include "server/inprocess/gated_store.h"

namespace rankbound::server {
namespace {

using Answer = absl::StatusOr<std::string>;
using Method = Answer (*)(Application&, const LocalCall&, Work&);

absl::Status Parse(std::string_view bytes, google::protobuf::MessageLite& request) {
  if (bytes.size() <= INT32_MAX && request.ParseFromArray(bytes.data(), std::ssize(bytes)))
    return absl::OkStatus();
  return InvalidArgument("the request is not a {}", std::string(request.GetTypeName()));
}

Answer BytesOf(const absl::Status& status) {
  RB_RETURN_IF_ERROR(status);
  return "";
}

template <typename Response>
Answer BytesOf(const absl::StatusOr<Response>& response) {
  RB_RETURN_IF_ERROR(response.status());
  return response->SerializeAsString();
}

template <typename Request, typename UseCase>
Answer Run(const LocalCall& call, Work& work, UseCase use_case) {
  Request first;
  RB_RETURN_IF_ERROR(Parse(call.first_request, first));
  typename RequestStream<Request>::Reader reader;
  if (call.next_request) {
    reader = [&](Request& request) -> absl::StatusOr<bool> {
      RB_RETURN_IF_ERROR(work.Check());
      RB_ASSIGN_OR_RETURN(const std::optional<std::string_view> bytes, call.next_request());
      if (bytes) RB_RETURN_IF_ERROR(Parse(*bytes, request));
      return bytes.has_value();
    };
  }
  RequestStream<Request> requests(first, std::move(reader), call.lent);
  return BytesOf(use_case(requests, work));
}

auto SenderOf(const LocalCall& call) {
  return [&call](const google::protobuf::MessageLite& answer) {
    return call.send ? call.send(answer.SerializeAsString())
                     : InvalidArgument("{} streams its answers", call.method);
  };
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a call.
#define RANKBOUND_LOCAL_METHOD(Name, Request, Response, route, action)                          \
  {#Name, [](Application& app, const LocalCall& call, Work& whole) {                            \
     const auto use_case = [&](RequestStream<Request>& requests, [[maybe_unused]] Work& work) { \
       [[maybe_unused]] const Request& request = requests.first();                              \
       return action;                                                                           \
     };                                                                                         \
     return Run<Request>(call, whole, use_case);                                                \
   }},
// NOLINTEND(bugprone-macro-parentheses)

const absl::flat_hash_map<std::string_view, Method>& Methods() {
  // clang-format off
  static const auto& methods = *new absl::flat_hash_map<std::string_view, Method>{
      RANKBOUND_DATASET_CALLS(RANKBOUND_LOCAL_METHOD, RANKBOUND_LOCAL_METHOD)
      RANKBOUND_DRIFT_CALLS(RANKBOUND_LOCAL_METHOD, RANKBOUND_LOCAL_METHOD)
      RANKBOUND_EVALUATION_CALLS(RANKBOUND_LOCAL_METHOD, RANKBOUND_LOCAL_METHOD)
      RANKBOUND_MODEL_CALLS(RANKBOUND_LOCAL_METHOD, RANKBOUND_LOCAL_METHOD)
      RANKBOUND_MONITOR_CALLS(RANKBOUND_LOCAL_METHOD, RANKBOUND_LOCAL_METHOD)
      RANKBOUND_TRAINING_CALLS(RANKBOUND_LOCAL_METHOD, RANKBOUND_LOCAL_METHOD)
      RANKBOUND_VALIDATION_CALLS(RANKBOUND_LOCAL_METHOD, RANKBOUND_LOCAL_METHOD)
      RANKBOUND_LOCAL_METHOD(ExportModel, v1::ExportModelRequest, , ,
                             app.models().Export(request, SenderOf(call)))
      RANKBOUND_LOCAL_METHOD(AppendLive, v1::AppendRequest, , ,
                             app.monitors().AppendLive(requests, SenderOf(call), work))
      RANKBOUND_LOCAL_METHOD(PredictStream, v1::PredictRequest, , ,
                             call.model != nullptr
                                 ? app.models().Predict(*call.model, requests, SenderOf(call), work)
                                 : app.models().Predict(requests, SenderOf(call), work))};
  // clang-format on
  return methods;
}

}  // namespace

absl::StatusOr<std::unique_ptr<InProcessService>> InProcessService::Start(const Limits& limits) {
  RB_ASSIGN_OR_RETURN(std::unique_ptr<Store> store, GatedStore());
  return StartOn(std::move(store), limits);
}

absl::StatusOr<std::unique_ptr<InProcessService>> InProcessService::StartOn(
    std::unique_ptr<Store> store, const Limits& limits) {
  RB_ASSIGN_OR_RETURN(auto application, Application::Create(std::move(store), {.limits = limits}));
  return std::unique_ptr<InProcessService>(new InProcessService(std::move(application), getpid()));
}

InProcessService::~InProcessService() {
  // In a child it would wait for threads that only the parent has.
  if (process_ != getpid()) std::ignore = application_.release();
}

absl::StatusOr<std::string> InProcessService::Serve(const LocalCall& call) {
  const auto method = Methods().find(call.method);
  if (method == Methods().end())
    return Error(absl::StatusCode::kUnimplemented, "there is no method {}", Quoted(call.method));
  Answer answer;
  RB_RETURN_IF_ERROR(application_->calls().Serve(
      {.transport = "local", .method = call.method, .interrupt = call.interrupt}, [&](Work& work) {
        answer = method->second(*application_, call, work);
        return answer.status();
      }));
  return answer;
}

// The store passes to the new application, since the old one is never destroyed here.
absl::StatusOr<std::unique_ptr<InProcessService>> InProcessService::Successor() {
  if (process_ == getpid()) return absl::FailedPreconditionError("this process was not forked");
  const Backend& backend = application_->backend();
  return StartOn(std::unique_ptr<Store>(&backend.store), backend.limits);
}

void InProcessService::BeforeFork() { CloseStoreGate(); }

void InProcessService::AfterFork(bool is_child) {
  if (is_child) AbandonThreadPool();
  OpenStoreGate();
}

}  // namespace rankbound::server

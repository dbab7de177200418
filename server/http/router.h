#ifndef RANKBOUND_SERVER_HTTP_ROUTER_H_
#define RANKBOUND_SERVER_HTTP_ROUTER_H_

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/text/json_writer.h"
#include "server/app/application.h"
#include "server/app/common/stream.h"
#include "server/http/binding.h"
#include "server/http/exchange.h"

namespace rankbound::server {

struct Route {
  using Handler = std::function<absl::StatusOr<HttpResponse>(HttpRequest&, Work&)>;

  // Such as "POST /v1/runs/*:cancel". The star stands for an id.
  std::string pattern;
  // The RPC whose access rule, metrics and log it shares. Empty: open to all, and not counted.
  std::string_view method;
  Handler handler;
};

// Maps paths to use cases. Filled before serving, and only read from then on.
class Router {
 public:
  explicit Router(Application& application);

  Application& application() const { return application_; }

  // Sets `id` to what matched the star. NOT_FOUND lists the verbs that the path does take.
  absl::StatusOr<const Route*> Match(std::string_view verb, std::string_view path,
                                     std::string& id) const;

  void Add(std::string pattern, std::string_view method, Route::Handler handler) {
    routes_.push_back({std::move(pattern), method, std::move(handler)});
  }

  // `use_case` takes a RequestStream<Request>& and a Work&. It returns a message, an HttpResponse
  // or a plain status.
  template <typename Request, typename UseCase>
  void AddStream(std::string pattern, std::string_view method, UseCase use_case) {
    const Limits& limits = application_.backend().limits;
    Add(std::move(pattern), method,
        [use_case, &limits](HttpRequest& http, Work& work) -> absl::StatusOr<HttpResponse> {
          Request first;
          RB_RETURN_IF_ERROR(BindRequest(http, limits, work, first));
          RequestStream<Request> requests(
              first, [&](Request& next) { return TakeFilePiece(http.body, next); });
          return Respond(use_case(requests, work));
        });
  }

 private:
  template <typename Message>
  static absl::StatusOr<HttpResponse> Respond(const absl::StatusOr<Message>& result) {
    if (!result.ok()) return result.status();
    return HttpResponse::Json(ToJson(*result));
  }
  static absl::StatusOr<HttpResponse> Respond(absl::StatusOr<HttpResponse> result) {
    return result;
  }
  static absl::StatusOr<HttpResponse> Respond(const absl::Status& status) {
    if (!status.ok()) return status;
    return HttpResponse::Json("{}");
  }

  Application& application_;
  std::vector<Route> routes_;
};

// The calls of every service; and health, metrics and the page.
void AddApiRoutes(Router& router);
void AddOperatorRoutes(Router& router);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_HTTP_ROUTER_H_

#ifndef RANKBOUND_SERVER_HTTP_HTTP_SERVER_H_
#define RANKBOUND_SERVER_HTTP_HTTP_SERVER_H_

#include <chrono>
#include <memory>

#include "absl/status/statusor.h"
#include "server/app/call/listener.h"

namespace rankbound::server {

class Application;

// Serves an application over HTTP, with a thread for each connection. The application must outlive
// it.
class HttpServer {
 public:
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(Application& application,
                                                           const ListenAddress& address,
                                                           const TlsSettings& tls);
  ~HttpServer();

  int port() const;

  // Takes no new connections, and waits until no request is open or `grace` has passed.
  void Drain(std::chrono::milliseconds grace);

 private:
  struct Daemon;

  explicit HttpServer(std::unique_ptr<Daemon> daemon);

  std::unique_ptr<Daemon> daemon_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_HTTP_HTTP_SERVER_H_

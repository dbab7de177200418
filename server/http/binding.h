#ifndef RANKBOUND_SERVER_HTTP_BINDING_H_
#define RANKBOUND_SERVER_HTTP_BINDING_H_

#include "absl/status/status.h"
#include "core/base/work.h"
#include "server/app/common/limits.h"
#include "server/http/exchange.h"

namespace google::protobuf {
class Message;
}

namespace rankbound::server {

// Fills a request message from the body, the query and the id in the path, which sets `name`.
//
// A message that can carry a file (in `table.data` or `data`) takes the body as that file, unless
// the body is the message itself in JSON. It then gets the first piece, and the rest stay in the
// body for TakeFilePiece.
absl::Status BindRequest(HttpRequest& http, const Limits& limits, Work& work,
                         google::protobuf::Message& request);

// Makes `request` a message that holds only the file's next piece. False when none is left.
bool TakeFilePiece(Body& body, google::protobuf::Message& request);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_HTTP_BINDING_H_

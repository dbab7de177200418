#ifndef RANKBOUND_CLIENT_CPP_REQUEST_PIECES_H_
#define RANKBOUND_CLIENT_CPP_REQUEST_PIECES_H_

#include "client/cpp/calls.h"
#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::client::internal {

// Sends the request's options, and then its rows in messages of about kPieceBytes.
void SendInPieces(const v1::EvaluateRequest& request, Send<v1::EvaluateRequest> send);
void SendInPieces(const v1::CompareRequest& request, Send<v1::CompareRequest> send);

}  // namespace rankbound::client::internal

#endif  // RANKBOUND_CLIENT_CPP_REQUEST_PIECES_H_

#include "client/cpp/request_pieces.h"

#include <string>
#include <type_traits>

namespace rankbound::client::internal {
namespace {

// The server joins each array on its own, so they can be sent one after another.
template <typename Request>
class PieceSender {
 public:
  explicit PieceSender(Send<Request> send) : send_(send) {}

  // `place` returns the field of a message that `bytes` belong in.
  template <typename Place>
  void Bytes(const std::string& bytes, Place place) {
    for (size_t start = 0; is_open_ && start < bytes.size(); start += kPieceBytes) {
      Request piece;
      place(piece)->assign(bytes, start, kPieceBytes);
      is_open_ = send_(piece);
    }
  }

  template <typename Array, typename Place>
  void Values(const Array& values, Place place) {
    for (auto begin = values.begin(), end = begin; is_open_ && begin != values.end(); begin = end) {
      for (size_t bytes = 0; end != values.end() && bytes < kPieceBytes; ++end)
        bytes += MostBytes(*end);
      Request piece;
      place(piece)->Add(begin, end);
      is_open_ = send_(piece);
    }
  }

 private:
  template <typename T>
  static size_t MostBytes(const T& value) {
    if constexpr (std::is_same_v<T, std::string>) return value.size() + 8;
    return std::is_arithmetic_v<T> ? 10 : 40;
  }

  Send<Request> send_;
  bool is_open_ = true;
};

// The entry `index` of a repeated field, added with those before it if need be.
template <typename Field>
auto* Entry(Field* field, int index) {
  while (field->size() <= index) field->Add();
  return field->Mutable(index);
}

template <typename Request>
Request WithoutRows(Request request) {
  if (request.has_table()) request.mutable_table()->clear_data();
  request.clear_labels();
  request.clear_scores();
  request.clear_counts();
  request.clear_weights();
  if (request.has_label_table()) request.mutable_label_table()->clear_data();
  request.clear_subjects();
  request.clear_segments();
  if constexpr (requires { request.bins(); }) request.clear_bins();
  if constexpr (requires { request.baseline(); }) {
    if (request.has_baseline()) request.mutable_baseline()->clear_data();
  }
  if (request.has_raw()) {
    v1::RawArrays options;
    options.set_row_count(request.raw().row_count());
    *options.mutable_segment_names() = request.raw().segment_names();
    *request.mutable_raw() = std::move(options);
  }
  return request;
}

template <typename Request>
void SendSharedRows(const Request& request, PieceSender<Request>& sender) {
  sender.Bytes(request.label_table().data(),
               [](Request& to) { return to.mutable_label_table()->mutable_data(); });
  sender.Bytes(request.table().data(),
               [](Request& to) { return to.mutable_table()->mutable_data(); });
  sender.Values(request.labels(), [](Request& to) { return to.mutable_labels(); });
  sender.Values(request.counts(), [](Request& to) { return to.mutable_counts(); });
  sender.Values(request.weights(), [](Request& to) { return to.mutable_weights(); });
  sender.Values(request.subjects(), [](Request& to) { return to.mutable_subjects(); });
  sender.Values(request.segments(), [](Request& to) { return to.mutable_segments(); });
  const v1::RawArrays& raw = request.raw();
  sender.Bytes(raw.labels(), [](Request& to) { return to.mutable_raw()->mutable_labels(); });
  sender.Bytes(raw.counts(), [](Request& to) { return to.mutable_raw()->mutable_counts(); });
  sender.Bytes(raw.weights(), [](Request& to) { return to.mutable_raw()->mutable_weights(); });
  sender.Bytes(raw.subjects(), [](Request& to) { return to.mutable_raw()->mutable_subjects(); });
  sender.Bytes(raw.segments(), [](Request& to) { return to.mutable_raw()->mutable_segments(); });
  for (int scorer = 0; scorer < raw.scores_size(); ++scorer) {
    sender.Bytes(raw.scores(scorer), [scorer](Request& to) {
      return Entry(to.mutable_raw()->mutable_scores(), scorer);
    });
  }
}

}  // namespace

void SendInPieces(const v1::EvaluateRequest& request, Send<v1::EvaluateRequest> send) {
  if (!send(WithoutRows(request))) return;
  PieceSender sender(send);
  SendSharedRows(request, sender);
  sender.Values(request.scores(), [](v1::EvaluateRequest& to) { return to.mutable_scores(); });
  sender.Values(request.bins(), [](v1::EvaluateRequest& to) { return to.mutable_bins(); });
}

void SendInPieces(const v1::CompareRequest& request, Send<v1::CompareRequest> send) {
  if (!send(WithoutRows(request))) return;
  PieceSender sender(send);
  SendSharedRows(request, sender);
  sender.Bytes(request.baseline().data(),
               [](v1::CompareRequest& to) { return to.mutable_baseline()->mutable_data(); });
  for (int scorer = 0; scorer < request.scores_size(); ++scorer) {
    sender.Values(request.scores(scorer).values(), [scorer](v1::CompareRequest& to) {
      return Entry(to.mutable_scores(), scorer)->mutable_values();
    });
  }
}

}  // namespace rankbound::client::internal

#ifndef RANKBOUND_SERVER_APP_EVALUATION_ROW_SOURCE_H_
#define RANKBOUND_SERVER_APP_EVALUATION_ROW_SOURCE_H_

#include <optional>

#include "core/base/status.h"
#include "server/app/common/stream.h"
#include "server/app/evaluation/array_rows.h"
#include "server/app/evaluation/table_rows.h"
#include "server/app/table/table_input.h"

namespace rankbound::server {

// Gathers one sample from the messages of a call, as a table or as arrays.
class RowSource {
 public:
  // `request` is the first message, which has the options, and `first` is one of its tables.
  template <typename Request>
  RowSource(ColumnNames names, const v1::TableInput& first, const Request& request,
            const Backend& backend, Work& work)
      : names_(std::move(names)),
        first_(first),
        is_for_report_(request.report()),
        backend_(backend),
        work_(work) {
    if (request.has_label_table()) labels_ = ReadLike(request.table(), request.label_table());
  }

  absl::Status AddTable(const v1::TableInput& piece);
  absl::Status AddLabels(const v1::TableInput& piece);

  absl::Status Add(const LentArrays& lent) {
    return arrays_.emplace(backend_.limits, work_).Add(lent);
  }

  // A message's arrays, its `table` and its `label_table`.
  template <typename Request>
  absl::Status Add(const Request& request) {
    if (HasArrays(request) && !arrays_) arrays_.emplace(backend_.limits, work_);
    RB_RETURN_IF_ERROR(AddLabels(request.label_table()));
    RB_RETURN_IF_ERROR(AddTable(request.table()));
    return arrays_ ? arrays_->Add(request) : absl::OkStatus();
  }

  // Call it once. The rows are not yet sealed.
  absl::StatusOr<ScoredRows> Finish(BandEdges& edges);

 private:
  absl::Status OpenTable();

  template <typename Request>
  static bool HasArrays(const Request& request) {
    if constexpr (requires { request.bins(); }) {
      if (!request.bins().empty()) return true;
    }
    return request.has_raw() || request.labels_size() + request.scores_size() +
                                        request.counts_size() + request.weights_size() +
                                        request.subjects_size() + request.segments_size() >
                                    0;
  }

  ColumnNames names_;
  const v1::TableInput& first_;
  std::optional<v1::TableInput> labels_;
  bool is_for_report_;
  const Backend& backend_;
  Work& work_;
  std::optional<TableRows> table_;
  std::optional<ArrayRows> arrays_;
};

// The one sample of a call, not yet sealed.
template <typename Request>
absl::StatusOr<ScoredRows> ReadOneSample(RequestStream<Request>& requests, ColumnNames names,
                                         const Backend& backend, Work& work) {
  const Request& first = requests.first();
  RowSource source(std::move(names), first.table(), first, backend, work);
  if (requests.lent() != nullptr) RB_RETURN_IF_ERROR(source.Add(*requests.lent()));
  RB_RETURN_IF_ERROR(requests.ForEach([&](const Request& request) { return source.Add(request); }));
  BandEdges edges;
  return source.Finish(edges);
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_ROW_SOURCE_H_

#include "server/app/monitor/intake/batch.h"

#include <algorithm>

#include "core/table/spellings.h"
#include "core/table/text.h"
#include "server/app/common/names.h"
#include "server/app/monitor/intake/batch_builder.h"

namespace rankbound::server {
namespace {

bool HasTable(const v1::AppendRequest& request) {
  return !request.table().data().empty() || !request.table().dataset().empty();
}

int LongestArray(const v1::AppendRequest& request) {
  return std::max({request.ids_size(), request.scores_size(), request.labels_size(),
                   request.times_size(), request.segments_size(), request.subjects_size(),
                   request.weights_size(), request.versions_size()});
}

absl::Status AddArrayRows(const v1::AppendRequest& request, BatchBuilder& builder) {
  const int rows = LongestArray(request);
  for (const auto& [name, size] : {std::pair{"ids", request.ids_size()},
                                   {"scores", request.scores_size()},
                                   {"labels", request.labels_size()},
                                   {"times", request.times_size()},
                                   {"segments", request.segments_size()},
                                   {"subjects", request.subjects_size()},
                                   {"weights", request.weights_size()},
                                   {"versions", request.versions_size()}}) {
    if (size == 0 || size == rows) continue;
    return InvalidArgument("{} has {} entries where another array has {}; give each one a row",
                           name, size, rows);
  }
  RB_RETURN_IF_ERROR(builder.Expect(rows, request.ByteSizeLong()));
  for (int row = 0; row < rows; ++row) {
    IncomingRow incoming;
    if (!request.ids().empty()) incoming.id = request.ids(row);
    if (!request.scores().empty()) {
      incoming.should_have_score = true;
      incoming.scores[builder.scorer()] = request.scores(row);
    }
    if (!request.labels().empty()) incoming.positive = request.labels(row);
    if (!request.times().empty()) incoming.seconds = request.times(row);
    if (!request.segments().empty()) incoming.segment = request.segments(row);
    if (!request.subjects().empty()) incoming.subject = SubjectOfName(request.subjects(row));
    if (!request.weights().empty()) incoming.weight = request.weights(row);
    if (!request.versions().empty()) incoming.version = request.versions(row);
    if (const absl::Status status = builder.Add(incoming); !status.ok()) {
      return Error(status.code(), "index {}: {}", builder.size(), std::string(status.message()));
    }
  }
  return absl::OkStatus();
}

// The place in a row of the scores that a request brings.
absl::StatusOr<size_t> ScorerOf(const v1::AppendRequest& request, const BatchDialect& dialect) {
  if (request.challenger().empty()) return 0;
  std::vector<std::string> names = dialect.challengers;
  const auto found = std::find(names.begin(), names.end(), request.challenger());
  if (found != names.end()) return 1 + (found - names.begin());
  if (request.challenger() == dialect.champion) return 0;
  std::erase(names, "");
  return InvalidArgument("the monitor has no challenger {}{}; update it to add one",
                         Quoted(request.challenger()),
                         names.empty() ? "" : ", only " + QuotedList(names));
}

}  // namespace

BatchDialect BatchDialect::Of(const MonitorState& state) {
  const v1::Monitor& monitor = state.record.monitor();
  return {.challengers = state.ChallengerPlaces(),
          .verbatim_ids = state.book().verbatim_ids(),
          .champion = monitor.settings().champion(),
          .caps = WeightCaps::Of(monitor.settings()),
          .has_subjects = monitor.has_subjects()};
}

bool BatchDialect::StillHoldsFor(const MonitorState& state) const {
  const std::vector<std::string> places = state.ChallengerPlaces();
  for (size_t place = 0; place < challengers.size(); ++place) {
    if (challengers[place].empty()) continue;
    if (place >= places.size() || places[place] != challengers[place]) return false;
  }
  return champion == state.record.monitor().settings().champion();
}

RowKey BatchDialect::KeyOf(std::string_view id) const {
  return verbatim_ids ? RowKey::OfId(id) : RowKey::OfId(CanonicalValue(id));
}

std::string WarningOf(const Obstacle& obstacle) {
  return fmt::format("{}. For a guarantee, {}.", obstacle.caveat, obstacle.remedy);
}

absl::StatusOr<Batch> ReadBatch(RequestStream<v1::AppendRequest>& requests,
                                const BatchDialect& dialect, const Backend& backend, Work& work) {
  RB_RETURN_IF_ERROR(CheckRequestId(requests.first().request_id()));
  const absl::Status mixed = InvalidArgument(
      "send the rows as arrays or as a table, not both, and start a table in the first message");
  const bool as_table = HasTable(requests.first());
  requests.Require([&](const v1::AppendRequest& request) {
    if (!request.name().empty() && request.name() != requests.first().name()) {
      return InvalidArgument("one batch goes to one monitor; AppendLive can feed several");
    }
    return (as_table ? LongestArray(request) > 0 : HasTable(request)) ? mixed : absl::OkStatus();
  });
  RB_ASSIGN_OR_RETURN(const size_t scorer, ScorerOf(requests.first(), dialect));
  BatchBuilder builder(dialect, scorer, backend, work);
  RB_RETURN_IF_ERROR(as_table ? AddTableRows(requests, backend, work, builder)
                              : requests.ForEach([&](const v1::AppendRequest& request) {
                                  return AddArrayRows(request, builder);
                                }));
  if (builder.size() == 0) return InvalidArgument("the batch has no rows");
  return builder.Finish(requests.first());
}

}  // namespace rankbound::server

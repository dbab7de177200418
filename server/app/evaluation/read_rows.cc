#include "server/app/evaluation/read_rows.h"

#include "core/base/status.h"
#include "server/app/evaluation/array_rows.h"
#include "server/app/evaluation/table_rows.h"
#include "server/app/table/table_input.h"

namespace rankbound::server {
namespace {

template <typename Request>
bool HasArrays(const Request& request) {
  if constexpr (requires { request.bins(); }) {
    if (!request.bins().empty()) return true;
  }
  return request.has_raw() || request.labels_size() + request.scores_size() +
                                      request.counts_size() + request.weights_size() +
                                      request.subjects_size() + request.segments_size() >
                                  0;
}

template <typename Request>
absl::StatusOr<ScoredRows> ReadEitherForm(RequestStream<Request>& requests,
                                          const ColumnNames& names, const Backend& backend,
                                          Work& work) {
  const Request& first = requests.first();
  std::optional<TableRows> table;
  std::optional<ArrayRows> arrays;
  RB_RETURN_IF_ERROR(requests.ForEach([&](const Request& request) -> absl::Status {
    const bool has_table = !request.table().data().empty() || !request.table().dataset().empty();
    if (HasArrays(request) && !arrays) arrays.emplace(backend.limits, work);
    if (has_table && !table) {
      RB_ASSIGN_OR_RETURN(TableOptions options, OptionsOf(first.table(), backend));
      table.emplace(names, std::move(options), backend, first.report(), work);
    }
    if (arrays && table)
      return InvalidArgument("there are both a table and arrays; send one of them");
    if (arrays) return arrays->Add(request);
    if (!has_table) return absl::OkStatus();
    return VisitBytes(request.table(), backend,
                      [&](std::string_view bytes) { return table->Feed(bytes); });
  }));
  if (table) return table->Finish();
  if (!arrays) {
    return InvalidArgument("the input is empty; send a table, labels and scores, or bins");
  }
  if (!(names.count + names.weight + names.subject + names.by + names.positives + names.negatives)
           .empty()) {
    return InvalidArgument(
        "`count`, `weight`, `subject` and `by` name columns of a table; with arrays, send counts, "
        "weights, subjects or segments");
  }
  return arrays->Finish(names.positive, first.report());
}

template <typename Request>
absl::StatusOr<ScoredRows> ReadAndSeal(RequestStream<Request>& requests, ColumnNames names,
                                       const Backend& backend, Work& work) {
  const Request& first = requests.first();
  names.label = first.label();
  names.count = first.count();
  names.weight = first.weight();
  names.subject = first.subject();
  names.by = first.by();
  names.positive = first.positive();
  RB_ASSIGN_OR_RETURN(ScoredRows rows, ReadEitherForm(requests, names, backend, work));
  rows.binned |= names.binned;
  RB_RETURN_IF_ERROR(rows.Seal(work));
  RB_RETURN_IF_ERROR(work.Reserve(
      (sizeof(Subjects::Subject) + sizeof(uint32_t) + sizeof(double)) * rows.subjects.size(),
      "the subjects"));
  rows.input.set_lower_is_positive(first.lower_is_positive());
  if (first.lower_is_positive()) {
    for (std::vector<double>& scores : rows.scores) {
      for (double& score : scores) score = -score;
    }
  }
  return rows;
}

}  // namespace

absl::StatusOr<ScoredRows> ReadRows(RequestStream<v1::EvaluateRequest>& requests,
                                    const Backend& backend, Work& work) {
  const v1::EvaluateRequest& first = requests.first();
  const ColumnNames names{.scores = {first.score()},
                          .positives = first.positives(),
                          .negatives = first.negatives(),
                          .binned = first.binned()};
  RB_ASSIGN_OR_RETURN(ScoredRows rows, ReadAndSeal(requests, names, backend, work));
  if (rows.scores.size() > 1) {
    return InvalidArgument("there are {} scorers; Evaluate takes one, and Compare several",
                           rows.scores.size());
  }
  if (rows.input.scores().empty()) {
    rows.input.add_scores(first.score().empty() ? "score" : first.score());
  }
  return rows;
}

absl::StatusOr<ScoredRows> ReadRows(RequestStream<v1::CompareRequest>& requests,
                                    const Backend& backend, Work& work) {
  const v1::CompareRequest& first = requests.first();
  const ColumnNames names{.scores = {first.score().begin(), first.score().end()}};
  const auto check_count = [](size_t scorers) {
    if (scorers >= 2 && scorers <= kMostScorers) return absl::OkStatus();
    return InvalidArgument(
        "a comparison takes 2 to {} scorers, not {}; name each of them with `score`", kMostScorers,
        scorers);
  };
  if (first.has_table() || !names.scores.empty())
    RB_RETURN_IF_ERROR(check_count(names.scores.size()));
  RB_ASSIGN_OR_RETURN(ScoredRows rows, ReadAndSeal(requests, names, backend, work));
  RB_RETURN_IF_ERROR(check_count(rows.scores.size()));
  if (!names.scores.empty() && names.scores.size() != rows.scores.size()) {
    return InvalidArgument(
        "there are {} names in score but {} arrays of scores; send a name for each",
        names.scores.size(), rows.scores.size());
  }
  for (size_t scorer = rows.input.scores_size(); scorer < rows.scores.size(); ++scorer) {
    rows.input.add_scores(names.scores.empty() ? fmt::format("score {}", scorer + 1)
                                               : names.scores[scorer]);
  }
  return rows;
}

}  // namespace rankbound::server

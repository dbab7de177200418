#include "server/app/evaluation/read_samples.h"

#include <algorithm>
#include <iterator>

#include "core/base/status.h"
#include "core/table/labels.h"
#include "core/table/spellings.h"
#include "core/table/text.h"
#include "server/app/evaluation/row_source.h"

namespace rankbound::server {
namespace {

// The two values in "A,B". A value may have a comma of its own.
absl::StatusOr<std::array<size_t, 2>> PlacesOfBoth(std::string_view both,
                                                   const Categories& samples) {
  for (size_t comma = both.find(','); comma != std::string::npos;
       comma = both.find(',', comma + 1)) {
    const std::optional<size_t> a = PlaceOfLabel(Trim(both.substr(0, comma)), samples.names);
    const std::optional<size_t> b = PlaceOfLabel(Trim(both.substr(comma + 1)), samples.names);
    if (a && b && a != b) return std::array{*a, *b};
  }
  std::vector<std::string> named = samples.names;
  std::erase(named, "");
  return InvalidArgument(
      "`between` needs two different values of its column, but has {}; the column holds {}",
      Quoted(both), QuotedList(named));
}

absl::StatusOr<std::array<NamedSample, 2>> ReadBetween(RequestStream<v1::CompareRequest>& requests,
                                                       ColumnNames names, const Backend& backend,
                                                       Work& work) {
  const std::string& between = requests.first().between();
  const size_t sign = between.find('=');
  if (sign == std::string::npos || sign == 0 || between.size() > 1000) {
    return InvalidArgument("`between` is {}, but takes COL=A,B, such as year=2025,2024",
                           Quoted(between));
  }
  names.between = between.substr(0, sign);
  RB_ASSIGN_OR_RETURN(ScoredRows all, ReadOneSample(requests, names, backend, work));
  RB_ASSIGN_OR_RETURN(const auto places, PlacesOfBoth(between.substr(sign + 1), all.samples));
  for (const size_t place : places) {
    const std::string& name = all.samples.names[place];
    const std::optional<std::string> other = NearMissOf(name, all.samples.names);
    if (!other || !all.asks_about_spellings) continue;
    return InvalidArgument(
        "column {} holds both {} and {}; read them as one value with `spellings=join`, or as two "
        "with `spellings=keep`",
        Quoted(names.between), Quoted(name), Quoted(*other));
  }
  RB_RETURN_IF_ERROR(work.Reserve(all.labels.size() * all.BytesPerRow(), "the two samples"));
  std::array<NamedSample, 2> samples;
  for (const size_t side : {0, 1}) {
    std::vector<uint32_t> rows;
    for (uint32_t row = 0; row < all.labels.size(); ++row) {
      if (all.samples.codes[row] == places[side]) rows.push_back(row);
    }
    samples[side] = {names.between + " = " + all.samples.names[places[side]], all.Select(rows)};
    samples[side].rows.input = all.input;
    samples[side].rows.found_design = all.found_design;
    samples[side].rows.notes = all.notes;
    samples[side].rows.warnings = all.warnings;
    samples[side].rows.input.set_row_count(std::ssize(rows));
    // Nobody knows which sample the dropped rows belong to, and they are to be counted once.
    if (side == 1) samples[side].rows.input.clear_dropped_rows();
    if (side == 0) samples[side].rows.join = all.join;
  }
  return samples;
}

absl::Status InBaseline(const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), "in `baseline`: " + std::string(status.message())};
}

// A label lacks a score only if neither sample has one, and is counted once.
void ShareLabels(ScoredRows& current, ScoredRows& earlier) {
  if (!current.join || !earlier.join) return;
  std::vector<uint32_t> in_neither;
  std::ranges::set_intersection(current.join->labels_without_rows,
                                earlier.join->labels_without_rows, std::back_inserter(in_neither));
  current.join->labels_without_rows = std::move(in_neither);
  earlier.join->labels_without_rows.clear();
}

absl::StatusOr<std::array<NamedSample, 2>> ReadWithBaseline(
    RequestStream<v1::CompareRequest>& requests, ColumnNames names, const Backend& backend,
    Work& work) {
  const v1::CompareRequest& first = requests.first();
  const v1::TableInput baseline = ReadLike(first.table(), first.baseline());
  RowSource a(names, first.table(), first, backend, work);
  names.is_baseline = true;
  if (first.score_size() == 2) names.scores = {first.score(1)};
  RowSource b(names, baseline, first, backend, work);
  RB_RETURN_IF_ERROR(requests.ForEach([&](const v1::CompareRequest& request) {
    RB_RETURN_IF_ERROR(a.Add(request));
    RB_RETURN_IF_ERROR(InBaseline(b.AddLabels(request.label_table())));
    return InBaseline(b.AddTable(request.baseline()));
  }));
  // The baseline sets the edges of any bands, so that they stay the same from one sample to the
  // next.
  BandEdges edges;
  absl::StatusOr<ScoredRows> earlier = b.Finish(edges);
  RB_ASSIGN_OR_RETURN(ScoredRows current, a.Finish(edges));
  RB_RETURN_IF_ERROR(InBaseline(earlier.status()));
  ShareLabels(current, *earlier);
  const std::string& name = current.input.source();
  const bool has_names =
      !name.empty() && !earlier->input.source().empty() && name != earlier->input.source();
  std::array<std::string, 2> titles = {has_names ? name : "the sample",
                                       has_names ? earlier->input.source() : "the baseline"};
  return std::array{NamedSample{titles[0], std::move(current)},
                    NamedSample{titles[1], *std::move(earlier)}};
}

}  // namespace

absl::StatusOr<std::array<NamedSample, 2>> ReadTwoSamples(
    RequestStream<v1::CompareRequest>& requests, const Backend& backend, Work& work) {
  const v1::CompareRequest& first = requests.first();
  if (first.has_baseline() && !first.between().empty()) {
    return InvalidArgument(
        "`baseline` and `between` each name the second sample; give one of them");
  }
  if (first.score_size() > (first.has_baseline() ? 2 : 1) ||
      !first.lower_is_positive_for().empty()) {
    return InvalidArgument(
        "two samples are compared on one scorer; give one `score`, and its direction by "
        "`lower_is_positive`");
  }
  if (!first.fold_column().empty()) {
    return InvalidArgument("`fold_column` cannot be combined with `baseline` or `between`");
  }
  RB_ASSIGN_OR_RETURN(ColumnNames names, ColumnNames::Of(first));
  names.scores = {first.score().empty() ? "" : first.score(0)};
  RB_ASSIGN_OR_RETURN(auto samples, first.has_baseline()
                                        ? ReadWithBaseline(requests, names, backend, work)
                                        : ReadBetween(requests, names, backend, work));
  for (auto& [name, rows] : samples) {
    if (rows.scores.size() > 1) return InvalidArgument("two samples are compared on one scorer");
    if (rows.input.scores().empty()) rows.input.add_scores("score");
    if (const absl::Status status = TurnAndSeal(first, rows, work); !status.ok()) {
      return InSample(name, status);
    }
  }
  return samples;
}

absl::Status InSample(std::string_view name, const absl::Status& status) {
  if (!absl::IsInvalidArgument(status)) return status;
  return InvalidArgument("in {}: {}", Quoted(name), std::string(status.message()));
}

}  // namespace rankbound::server

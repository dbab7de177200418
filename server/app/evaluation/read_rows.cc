#include "server/app/evaluation/read_rows.h"

#include <algorithm>

#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "core/table/labels.h"
#include "core/table/text.h"
#include "server/app/evaluation/row_source.h"

namespace rankbound::server {
namespace {

absl::StatusOr<std::vector<std::string>> GradesOf(
    const google::protobuf::RepeatedPtrField<std::string>& entries) {
  constexpr size_t kMostGrades = 1000;
  std::vector<std::string> grades;
  for (const std::string& entry : entries) {
    for (const absl::string_view item : absl::StrSplit(entry, ',', absl::SkipWhitespace())) {
      const std::string grade(Trim({item.data(), item.size()}));
      if (std::find(grades.begin(), grades.end(), grade) != grades.end()) {
        return InvalidArgument("`grades` has {} twice; list each grade once", Quoted(grade));
      }
      if (grades.size() == kMostGrades) {
        return InvalidArgument("`grades` may list {} grades at most", kMostGrades);
      }
      grades.push_back(grade);
    }
  }
  return grades;
}

template <typename Request>
absl::StatusOr<ColumnNames> SharedNamesOf(const Request& request) {
  ColumnNames names{.label = request.label(),
                    .count = request.count(),
                    .weight = request.weight(),
                    .subject = request.subject(),
                    .by = {request.by_columns().begin(), request.by_columns().end()},
                    .fold = request.fold_column(),
                    .group = request.group_column(),
                    .positive = request.positive()};
  if (!request.by().empty()) names.by.insert(names.by.begin(), request.by());
  RB_ASSIGN_OR_RETURN(names.grades, GradesOf(request.grades()));
  return names;
}

absl::Status AddClassScores(const v1::EvaluateRequest& request, ColumnNames& names) {
  constexpr int kMostClasses = 200;
  if (request.class_scores_size() < 2 || request.class_scores_size() > kMostClasses ||
      !(request.score() + request.positive() + request.positives()).empty()) {
    return InvalidArgument(
        "`class_scores` takes CLASS=COL for each of 2 to {} classes, and replaces `score` and "
        "`positive`",
        kMostClasses);
  }
  names.scores.clear();
  for (const std::string& entry : request.class_scores()) {
    // A class such as "<=50K" may have the sign in it.
    const size_t sign = entry.rfind('=');
    if (sign == std::string::npos || sign == 0 || sign + 1 == entry.size()) {
      return InvalidArgument("`class_scores` has {}, but takes CLASS=COL, such as cat=p_cat",
                             Quoted(entry));
    }
    const std::string name = entry.substr(0, sign);
    if (std::find(names.classes.begin(), names.classes.end(), name) != names.classes.end()) {
      return InvalidArgument("`class_scores` has the class {} twice", Quoted(name));
    }
    names.classes.push_back(name);
    names.scores.push_back(entry.substr(sign + 1));
  }
  return absl::OkStatus();
}

template <typename Request>
absl::StatusOr<ScoredRows> ReadOneSample(RequestStream<Request>& requests, ColumnNames names,
                                         const Backend& backend, Work& work) {
  const Request& first = requests.first();
  RowSource source(std::move(names), first.table(), first.report(), backend, work);
  RB_RETURN_IF_ERROR(requests.ForEach([&](const Request& request) { return source.Add(request); }));
  return source.Finish();
}

// The scorers must have their names.
template <typename Request>
absl::Status TurnAndSeal(const Request& request, ScoredRows& rows, Work& work) {
  rows.input.set_lower_is_positive(request.lower_is_positive());
  for (int scorer = 0; scorer < std::ssize(rows.scores); ++scorer) {
    if (!IsTurned(rows.input, scorer)) continue;
    for (double& score : rows.scores[scorer]) score = -score;
  }
  if (request.weigh_equally() != v1::WEIGH_EQUALLY_UNSPECIFIED && rows.subjects.empty()) {
    return InvalidArgument(
        "`weigh_equally` chooses between subjects and their rows, so it needs `subject`");
  }
  WeightingOptions& options = rows.weighting_options;
  options.subjects_weigh_equally = request.weigh_equally() == v1::WEIGH_EQUALLY_UNSPECIFIED
                                       ? rows.weights.empty()
                                       : request.weigh_equally() == v1::WEIGH_EQUALLY_SUBJECTS;
  if (request.has_max_weight()) options.max_weight = request.max_weight();
  if (request.has_max_positive_weight())
    options.max_positive_weight = request.max_positive_weight();
  if (request.has_max_subject_rows()) options.max_subject_rows = request.max_subject_rows();
  RB_RETURN_IF_ERROR(work.Reserve(
      (sizeof(Subjects::Subject) + sizeof(uint32_t) + sizeof(double)) * rows.subjects.size() +
          sizeof(double) * std::max(rows.subjects.size(), rows.weights.size()),
      "the weights and subjects"));
  return rows.Seal(work);
}

absl::Status NoteTurnedScorers(const v1::CompareRequest& request, v1::InputSummary& input) {
  const std::vector<std::string> names(input.scores().begin(), input.scores().end());
  const Header scorers(names);
  for (const std::string& name : request.lower_is_positive_for()) {
    const absl::StatusOr<size_t> place = scorers.Find(name);
    if (!place.ok()) {
      return InvalidArgument("`lower_is_positive_for` names {}, but the scorers are {}",
                             Quoted(name), QuotedList(names));
    }
    input.add_lower_is_positive_for(names[*place]);
  }
  return absl::OkStatus();
}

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
  RB_RETURN_IF_ERROR(work.Reserve(all.labels.size() * all.BytesPerRow(), "the two samples"));
  std::array<NamedSample, 2> samples;
  for (const size_t side : {0, 1}) {
    std::vector<uint32_t> rows;
    for (uint32_t row = 0; row < all.labels.size(); ++row) {
      if (all.samples.codes[row] == places[side]) rows.push_back(row);
    }
    samples[side] = {names.between + " = " + all.samples.names[places[side]], all.Select(rows)};
    samples[side].rows.input = all.input;
    samples[side].rows.notes = all.notes;
    samples[side].rows.warnings = all.warnings;
    samples[side].rows.input.set_row_count(std::ssize(rows));
  }
  return samples;
}

absl::Status InBaseline(const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), "in `baseline`: " + std::string(status.message())};
}

absl::StatusOr<std::array<NamedSample, 2>> ReadWithBaseline(
    RequestStream<v1::CompareRequest>& requests, ColumnNames names, const Backend& backend,
    Work& work) {
  const v1::CompareRequest& first = requests.first();
  v1::TableInput baseline;
  baseline.set_dataset(first.baseline().dataset());
  baseline.set_file_name(first.baseline().file_name());
  *baseline.mutable_options() = first.table().options();
  baseline.mutable_options()->MergeFrom(first.baseline().options());
  RowSource a(names, first.table(), first.report(), backend, work);
  if (first.score_size() == 2) names.scores = {first.score(1)};
  RowSource b(names, baseline, first.report(), backend, work);
  RB_RETURN_IF_ERROR(requests.ForEach([&](const v1::CompareRequest& request) {
    RB_RETURN_IF_ERROR(a.Add(request));
    return InBaseline(b.AddTable(request.baseline()));
  }));
  RB_ASSIGN_OR_RETURN(ScoredRows current, a.Finish());
  absl::StatusOr<ScoredRows> earlier = b.Finish();
  RB_RETURN_IF_ERROR(InBaseline(earlier.status()));
  const std::string& name = current.input.source();
  const bool has_names =
      !name.empty() && !earlier->input.source().empty() && name != earlier->input.source();
  std::array<std::string, 2> titles = {has_names ? name : "the sample",
                                       has_names ? earlier->input.source() : "the baseline"};
  return std::array{NamedSample{titles[0], std::move(current)},
                    NamedSample{titles[1], *std::move(earlier)}};
}

}  // namespace

bool IsTurned(const v1::InputSummary& input, int scorer) {
  const auto& turned = input.lower_is_positive_for();
  return input.lower_is_positive() ||
         std::find(turned.begin(), turned.end(), input.scores(scorer)) != turned.end();
}

absl::StatusOr<ScoredRows> ReadRows(RequestStream<v1::EvaluateRequest>& requests,
                                    const Backend& backend, Work& work) {
  const v1::EvaluateRequest& first = requests.first();
  RB_ASSIGN_OR_RETURN(ColumnNames names, SharedNamesOf(first));
  names.scores = {first.score()};
  names.positives = first.positives();
  names.negatives = first.negatives();
  names.binned = first.binned();
  if (!first.class_scores().empty()) RB_RETURN_IF_ERROR(AddClassScores(first, names));
  RB_ASSIGN_OR_RETURN(ScoredRows rows, ReadOneSample(requests, names, backend, work));
  if (rows.scores.size() > 1 && rows.classes.empty()) {
    return InvalidArgument("there are {} scorers; Evaluate takes one, and Compare several",
                           rows.scores.size());
  }
  if (rows.input.scores().empty()) {
    rows.input.add_scores(first.score().empty() ? "score" : first.score());
  }
  RB_RETURN_IF_ERROR(TurnAndSeal(first, rows, work));
  return rows;
}

absl::StatusOr<ScoredRows> ReadRows(RequestStream<v1::CompareRequest>& requests,
                                    const Backend& backend, Work& work) {
  const v1::CompareRequest& first = requests.first();
  RB_ASSIGN_OR_RETURN(ColumnNames names, SharedNamesOf(first));
  names.scores = {first.score().begin(), first.score().end()};
  const auto check_count = [](size_t scorers) {
    if (scorers >= 2 && scorers <= kMostScorers) return absl::OkStatus();
    return InvalidArgument(
        "a comparison takes 2 to {} scorers, not {}; name each of them with `score`, or compare "
        "two samples with `baseline` or `between`",
        kMostScorers, scorers);
  };
  if (first.has_table() || !names.scores.empty()) {
    RB_RETURN_IF_ERROR(check_count(names.scores.size()));
  }
  RB_ASSIGN_OR_RETURN(ScoredRows rows, ReadOneSample(requests, names, backend, work));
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
  RB_RETURN_IF_ERROR(NoteTurnedScorers(first, rows.input));
  RB_RETURN_IF_ERROR(TurnAndSeal(first, rows, work));
  return rows;
}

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
    return InvalidArgument("`fold_column` does not go with `baseline` or `between`");
  }
  RB_ASSIGN_OR_RETURN(ColumnNames names, SharedNamesOf(first));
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

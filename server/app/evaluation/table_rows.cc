#include "server/app/evaluation/table_rows.h"

#include <algorithm>
#include <functional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/sample/follow_up_hint.h"
#include "core/table/labels.h"
#include "core/table/text.h"
#include "server/app/evaluation/design_cells.h"

namespace rankbound::server {
namespace {

template <typename T>
void Repeat(std::vector<T>& column) {
  const size_t size = column.size();
  column.resize(2 * size);
  std::copy_n(column.begin(), size, column.begin() + size);
}

}  // namespace

TableRows::TableRows(ColumnNames names, JoinedReader::Source table,
                     std::optional<JoinedReader::Source> labels, const Backend& backend,
                     bool wants_digest, Work& work)
    : names_(std::move(names)), work_(work) {
  if (wants_digest) digest_.emplace();
  std::vector<std::string>& classes = (labels ? labels->options : table.options).classes;
  classes = names_.classes;
  if (!names_.positive.empty()) classes.push_back(names_.positive);
  if (!labels) {
    reader_.emplace(std::move(table.options), std::bind_front(&TableRows::Bind, this), backend,
                    work);
    return;
  }
  if (wants_digest) label_digest_.emplace();
  joined_.emplace(std::move(table), *std::move(labels),
                  JoinedReader::Names{names_.id, names_.label, names_.scores, names_.is_baseline},
                  std::bind_front(&TableRows::BindJoined, this), backend, work);
}

absl::Status TableRows::BindJoined(ColumnBinder& binder, const JoinedReader::Joint& joint) {
  names_.label = joint.label;
  RB_RETURN_IF_ERROR(Bind(binder));
  if (!joint.id) return absl::OkStatus();
  const auto is_the_id = [&](const std::string& name) {
    return binder.header().Find(name).value_or(SIZE_MAX) == *joint.id;
  };
  if (std::ranges::none_of(names_.ignored, is_the_id))
    slots_.id = binder.Watch(*joint.id, ReadAs::kHash);
  return absl::OkStatus();
}

void TableRows::WatchForTimes(ColumnBinder& binder) {
  if (slots_.event_time || !slots_.label || !names_.classes.empty()) return;
  const Header& header = binder.header();
  std::vector<size_t> taken;
  for (const ColumnRequest& request : binder.requests()) taken.push_back(request.index);
  for (const std::string& name : names_.ignored)
    taken.push_back(header.Find(name).value_or(SIZE_MAX));
  for (const size_t index : PossibleFollowUpColumns(header)) {
    if (std::ranges::count(taken, index) == 0)
      slots_.possible_times.push_back(binder.Watch(index, ReadAs::kNumberOrMissing));
  }
}

absl::Status TableRows::Bind(ColumnBinder& binder) {
  const Header& header = binder.header();
  if (names_.binned && names_.label.empty() && names_.count.empty() && header.Has("positives")) {
    if (names_.positives.empty()) names_.positives = "positives";
    if (names_.negatives.empty()) names_.negatives = "negatives";
  }
  if (names_.binned && names_.scores[0].empty() && header.Has("bin")) names_.scores[0] = "bin";
  if (names_.positives.empty() != names_.negatives.empty() ||
      (!names_.positives.empty() &&
       !(names_.label + names_.positive + names_.count + names_.weight + names_.subject).empty())) {
    return InvalidArgument(
        "`positives` and `negatives` go together, and replace `label`, `positive`, `count`, "
        "`weight` and `subject`");
  }
  if (names_.positives.empty()) {
    RB_ASSIGN_OR_RETURN(slots_.label, binder.Bind(Role::kLabel, names_.label));
  }
  RB_ASSIGN_OR_RETURN(slots_.positives, binder.BindIfNamed(names_.positives, ReadAs::kNumber));
  RB_ASSIGN_OR_RETURN(slots_.negatives, binder.BindIfNamed(names_.negatives, ReadAs::kNumber));
  for (const std::string& name : names_.scores) {
    RB_ASSIGN_OR_RETURN(slots_.scores.emplace_back(), binder.Bind(Role::kScore, name));
    if (names_.grades.empty()) {
      binder.TakeGrades(slots_.scores.back(), names_.ranks_only);
      continue;
    }
    binder.ReadInstead(slots_.scores.back(), ReadAs::kCategory);
    binder.Spell(slots_.scores.back(), ColumnBinder::Spelling::Kind::kAsWritten);
  }
  RB_RETURN_IF_ERROR(BindDesign(binder));
  WatchForTimes(binder);
  return absl::OkStatus();
}

absl::Status TableRows::BindDesign(ColumnBinder& binder) {
  using enum ColumnBinder::Cells;
  RB_ASSIGN_OR_RETURN(slots_.count, binder.BindIfNamed(names_.count, ReadAs::kNumber));
  RB_ASSIGN_OR_RETURN(slots_.weight, binder.BindIfNamed(names_.weight, ReadAs::kNumber));
  RB_ASSIGN_OR_RETURN(slots_.subject, binder.BindIfNamed(names_.subject, ReadAs::kText));
  RB_ASSIGN_OR_RETURN(slots_.group, binder.BindIfNamed(names_.group, ReadAs::kText));
  RB_ASSIGN_OR_RETURN(slots_.event_time, binder.BindIfNamed(names_.event_time, ReadAs::kNumber));
  RB_RETURN_IF_ERROR(slots_.by.Bind(names_.by, binder, kMayBeMissing));
  RB_RETURN_IF_ERROR(slots_.calibration.Bind({names_.calibration}, binder, kMayBeMissing));
  RB_RETURN_IF_ERROR(slots_.fold.Bind({names_.fold}, binder, kRequired));
  RB_RETURN_IF_ERROR(slots_.repeat.Bind({names_.repeat}, binder, kRequired));
  // NA may be a segment, but is no fold.
  for (const CategoryColumns* columns : {&slots_.fold, &slots_.repeat}) {
    for (const Slot slot : columns->slots()) binder.ReadInstead(slot, ReadAs::kCategory);
  }
  RB_RETURN_IF_ERROR(slots_.between.Bind({names_.between}, binder, kMayBeMissing));

  std::vector<std::string> other_scores;
  for (const size_t index : binder.TakeRivals(Role::kScore))
    other_scores.push_back(binder.header().name(index));
  if (!other_scores.empty()) {
    findings_ = {fmt::format("The scores are those of column {}, and not of {}.",
                             Quoted(binder.header().name(binder.IndexOf(slots_.scores[0]))),
                             QuotedList(other_scores))};
  }
  std::vector<Slot> shown_apart = slots_.by.slots();
  for (const Slot slot : slots_.between.slots()) shown_apart.push_back(slot);
  return watch_.Bind({.subjects = slots_.subject || slots_.group || names_.independent_rows,
                      .folds = !names_.fold.empty(),
                      .repeats = !names_.repeat.empty(),
                      .weights = slots_.weight.has_value(),
                      .counts = slots_.count || slots_.positives,
                      .ordinary = names_.ignored},
                     slots_.calibration.slots(), shown_apart, binder);
}

absl::Status TableRows::Feed(std::string_view bytes) {
  if (digest_) digest_->Add(bytes);
  return joined_ ? joined_->Feed(JoinedReader::kScores, bytes) : reader_.value().Feed(bytes);
}

absl::Status TableRows::FeedLabels(std::string_view bytes) {
  if (label_digest_) label_digest_->Add(bytes);
  return joined_.value().Feed(JoinedReader::kLabels, bytes);
}

absl::StatusOr<ScoredRows> TableRows::Finish(BandEdges& edges) {
  RB_ASSIGN_OR_RETURN(RoleTable table, joined_ ? joined_->Finish() : reader_.value().Finish());
  ScoredRows rows{.binned = names_.binned, .warnings = std::move(table.warnings)};
  rows.input.set_row_count(static_cast<int64_t>(table.row_count));
  rows.input.set_dropped_rows(table.dropped_rows);
  if (digest_) rows.input.set_digest(digest_->Finish());

  TakeJoin(rows);
  RB_RETURN_IF_ERROR(TakeScores(table, rows));
  RB_RETURN_IF_ERROR(TakeFoundDesign(table, rows));
  RB_RETURN_IF_ERROR(rows.WithFindings(TakeDesign(table, edges, rows)));
  RB_RETURN_IF_ERROR(names_.classes.empty() ? TakeClasses(table, rows)
                                            : TakeSeveralClasses(table, rows));
  RB_RETURN_IF_ERROR(WarnOfTimes(table, rows));
  rows.input.mutable_findings()->Add(findings_.begin(), findings_.end());
  return rows;
}

void TableRows::TakeJoin(ScoredRows& rows) {
  if (!joined_) return;
  rows.join = joined_->outcome();
  if (!rows.join) {
    findings_.emplace_back("The table has labels of its own, so none were joined to it.");
    return;
  }
  if (names_.id.empty()) {
    findings_.push_back(
        fmt::format("The labels were joined by column {}.", Quoted(joined_->id_column())));
  }
  if (label_digest_)
    rows.notes.push_back("The table of labels has the digest " + label_digest_->Finish() + ".");
}

absl::Status TableRows::WarnOfTimes(const RoleTable& table, ScoredRows& rows) {
  if (slots_.event_time && names_.positive.empty() &&
      absl::AsciiStrToLower(rows.input.label()).ends_with("censored") &&
      !absl::StrContains(absl::AsciiStrToLower(rows.input.label()), "uncensored")) {
    rows.warnings.push_back(fmt::format(
        "Rows with {} in column {} were taken to have had their event. If they are the censored "
        "ones, give the other value as `positive`.",
        Quoted(rows.input.positive()), Quoted(rows.input.label())));
  }
  for (const Slot slot : slots_.possible_times) {
    RB_ASSIGN_OR_RETURN(const Work::Lease lease, work_.Borrow(2 * sizeof(double) * table.row_count,
                                                              "inspecting the columns"));
    const Column& column = table[slot];
    const int64_t early =
        RowsThatLeftEarly(column.name, column.numbers, rows.input.label(), rows.labels);
    if (early == 0) continue;
    rows.warnings.push_back(fmt::format(
        "Column {} looks like a time of follow-up, and {} negative rows ended theirs while events "
        "were still common. If the label only says whether an event was seen, this AUC is "
        "misleading: use {}. If not, use {}.",
        Quoted(column.name), WithCommas(early), OptionText("event_time_column", column.name),
        OptionText("ignore", column.name)));
    break;
  }
  return absl::OkStatus();
}

absl::Status TableRows::TakeFoundDesign(RoleTable& table, ScoredRows& rows) {
  const bool is_of_rows = !slots_.count && !slots_.positives && !names_.binned;
  const InspectionTerms terms = {
      .takes_subjects = is_of_rows,
      .takes_folds = !names_.needs_one_curve && !names_.binned && !slots_.group,
      .has_named_folds = !slots_.fold.slots().empty()};
  RB_ASSIGN_OR_RETURN(FoundDesign found, watch_.Inspect(table, slots_.label, terms, work_));
  // Rows that took one label between them are not independent, whatever their id is called.
  if (rows.join && rows.join->has_repeated_ids && slots_.id && is_of_rows && !found.subject &&
      !slots_.subject && !slots_.group && !names_.independent_rows) {
    found.subject = slots_.id;
    found.findings.push_back(fmt::format("Column {} repeats, so its values were taken as subjects.",
                                         Quoted(table[*slots_.id].name)));
  }
  if (found.subject) slots_.subject = found.subject;
  if (found.weight) slots_.weight = found.weight;
  if (found.fold) slots_.fold.Adopt(*found.fold);
  if (found.repeat && !slots_.fold.slots().empty()) {
    slots_.repeat.Adopt(*found.repeat);
    found.findings.push_back(
        fmt::format("Column {} was taken as the repeats of the cross-validation.",
                    Quoted(table[*found.repeat].name)));
  }
  if (found.single_subject && !found.subject && names_.needs_one_curve) {
    RB_RETURN_IF_ERROR(work_.Reserve(sizeof(uint64_t) * table.row_count, "the subjects"));
    rows.single_subjects = SubjectIdsOfHashes(table[*found.single_subject]);
  }
  rows.obstacle = std::move(found.obstacle);
  findings_.insert(findings_.end(), found.findings.begin(), found.findings.end());
  rows.found_design = std::move(found.findings);
  return absl::OkStatus();
}

absl::Status TableRows::TakeFolds(RoleTable& table, ScoredRows& rows) {
  for (const Slot slot : slots_.fold.slots())
    RB_RETURN_IF_ERROR(CheckFolds(table[slot], table.lines));
  rows.input.set_fold_column(slots_.fold.Title(table));
  RB_ASSIGN_OR_RETURN(rows.folds, slots_.fold.Take(table, work_));
  RB_ASSIGN_OR_RETURN(rows.repeats, slots_.repeat.Take(table, work_));
  if (rows.repeats.empty()) {
    rows.repeats = RepeatsInNames(rows.folds);
  } else if (rows.folds.empty()) {
    return InvalidArgument(
        "`repeat_column` is for a repeated cross-validation, so it needs `fold_column`");
  } else {
    RB_ASSIGN_OR_RETURN(rows.folds, Combined(rows.repeats, rows.folds, work_));
  }
  if (const size_t repeats = CountOfDistinct(rows.repeats); repeats > 1)
    rows.input.set_repeat_count(static_cast<int64_t>(repeats));
  return absl::OkStatus();
}

absl::Status TableRows::TakeScores(RoleTable& table, ScoredRows& rows) const {
  rows.input.mutable_grades()->Add(names_.grades.begin(), names_.grades.end());
  for (const Slot slot : slots_.scores) {
    const std::vector<std::string>& own = table[slot].grades;
    if (rows.input.grades().empty()) rows.input.mutable_grades()->Add(own.begin(), own.end());
    rows.input.add_scores(table[slot].name);
    rows.scores.push_back(std::move(table[slot].numbers));
    if (names_.grades.empty()) continue;
    RB_RETURN_IF_ERROR(work_.Reserve(sizeof(double) * table.row_count, "the grades"));
    RB_ASSIGN_OR_RETURN(rows.scores.back(), ScoresOfGrades(table[slot], names_.grades,
                                                           slots_.scores.size() > 1, table.lines));
  }
  return absl::OkStatus();
}

absl::Status TableRows::TakeDesign(RoleTable& table, BandEdges& edges, ScoredRows& rows) {
  if (slots_.event_time) {
    rows.input.set_event_time_column(table[*slots_.event_time].name);
    RB_ASSIGN_OR_RETURN(rows.times, TakeTimes(table[*slots_.event_time], table.lines));
  }
  const bool has_counts = slots_.count || slots_.positives;
  for (CategoryColumns* columns : {&slots_.by, &slots_.calibration, &slots_.between}) {
    RB_ASSIGN_OR_RETURN(const std::vector<std::string> notes,
                        columns->SettleEdges(table, has_counts, edges, work_));
    rows.notes.insert(rows.notes.end(), notes.begin(), notes.end());
  }
  if (slots_.count) {
    rows.input.set_count_column(table[*slots_.count].name);
    RB_ASSIGN_OR_RETURN(rows.counts, TakeMasses(table[*slots_.count], table.lines, /*whole=*/true));
  }
  if (slots_.weight) {
    rows.input.set_weight_column(table[*slots_.weight].name);
    RB_ASSIGN_OR_RETURN(rows.weights,
                        TakeMasses(table[*slots_.weight], table.lines, /*whole=*/false));
  }
  if (slots_.subject) {
    rows.input.set_subject_column(table[*slots_.subject].name);
    RB_RETURN_IF_ERROR(work_.Reserve(sizeof(uint64_t) * table.row_count, "the subjects"));
    rows.subjects = SubjectIdsOf(table[*slots_.subject], table.joins_spellings.value_or(true));
  }
  if (slots_.group) {
    rows.input.set_group_column(table[*slots_.group].name);
    RB_RETURN_IF_ERROR(work_.Reserve(sizeof(uint64_t) * table.row_count, "the groups"));
    rows.groups = SubjectIdsOf(table[*slots_.group], table.joins_spellings.value_or(true));
  }
  rows.input.set_by(slots_.by.Title(table));
  RB_ASSIGN_OR_RETURN(rows.segments, slots_.by.Take(table, work_));
  RB_ASSIGN_OR_RETURN(rows.grades, slots_.calibration.Take(table, work_));
  RB_ASSIGN_OR_RETURN(rows.samples, slots_.between.Take(table, work_));
  rows.asks_about_spellings = !table.joins_spellings.has_value();
  return TakeFolds(table, rows);
}

absl::Status TableRows::TakeSeveralClasses(const RoleTable& table, ScoredRows& rows) {
  const Column& column = table[slots_.label.value()];
  RB_ASSIGN_OR_RETURN(
      const std::vector<uint32_t> places,
      PlacesOfValues(column, names_.classes, table.lines,
                     "a class that `class_scores` names; give every class its column"));
  RB_RETURN_IF_ERROR(work_.Reserve((sizeof(uint32_t) + 1) * table.row_count, "the classes"));
  rows.input.set_label(column.name);
  std::vector<bool> has_rows(names_.classes.size());
  for (const uint32_t code : column.codes) has_rows[places[code]] = true;
  std::vector<std::string> absent;
  std::vector<uint32_t> new_places;
  for (size_t place = 0; place < has_rows.size(); ++place) {
    const auto kept = static_cast<int>(rows.classes.names.size());
    new_places.push_back(kept);
    (has_rows[place] ? rows.classes.names : absent).push_back(names_.classes[place]);
    if (has_rows[place]) continue;
    rows.scores.erase(rows.scores.begin() + kept);
    rows.input.mutable_scores()->DeleteSubrange(kept, 1);
  }
  if (rows.classes.names.size() < 2) {
    return InvalidArgument(
        "every row has the class {}, but an AUC needs rows of at least two of the `class_scores`",
        QuotedList(rows.classes.names));
  }
  if (!absent.empty()) {
    rows.warnings.push_back(fmt::format(
        "No row has the {} {}, so the AUC is only about the other {} classes.",
        absent.size() == 1 ? "class" : "classes", QuotedList(absent), rows.classes.names.size()));
  }
  for (const uint32_t code : column.codes) {
    rows.classes.codes.push_back(new_places[places[code]]);
    rows.labels.push_back(rows.classes.codes.back() == 0);
  }
  return absl::OkStatus();
}

absl::Status TableRows::TakeClasses(RoleTable& table, ScoredRows& rows) {
  if (slots_.label) {
    RB_ASSIGN_OR_RETURN(Labels labels, ReadLabels(table[*slots_.label], {names_.positive}, work_));
    rows.labels = std::move(labels.is_positive);
    rows.input.set_label(table[*slots_.label].name);
    rows.input.set_positive(labels.positive);
    if (labels.note.empty()) return absl::OkStatus();
    if (slots_.event_time) {
      return InvalidArgument(
          "column {} has several values besides {}, so there may be a competing event, such as "
          "death from another cause, and no figure allows for one; if they all only mean that "
          "follow-up ended, make them one value with `label_map`",
          Quoted(rows.input.label()), Quoted(labels.positive));
    }
    rows.notes.push_back(labels.note);
    return absl::OkStatus();
  }
  // Each line becomes a row of positives and a row of negatives.
  RB_RETURN_IF_ERROR(work_.Reserve(3 * sizeof(double) * table.row_count, "the counts"));
  for (const bool positive : {true, false}) {
    RB_ASSIGN_OR_RETURN(const std::vector<double> counts,
                        TakeMasses(table[positive ? *slots_.positives : *slots_.negatives],
                                   table.lines, /*whole=*/true));
    rows.counts.insert(rows.counts.end(), counts.begin(), counts.end());
    rows.labels.insert(rows.labels.end(), counts.size(), positive);
  }
  Repeat(rows.scores[0].Own());
  Repeat(rows.segments.codes);
  Repeat(rows.grades.codes);
  Repeat(rows.folds.codes);
  Repeat(rows.repeats.codes);
  Repeat(rows.groups);
  return absl::OkStatus();
}

}  // namespace rankbound::server

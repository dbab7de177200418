#include "server/app/monitor/intake/design_columns.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/sample/subjects.h"
#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound::server {
namespace {

// With spellings kept apart, a name in lower case is still the subject that it is elsewhere.
uint64_t SubjectOfSpelling(const std::string& name, bool joins_spellings) {
  if (joins_spellings || LooseValue(name) == CanonicalValue(name)) return SubjectOfName(name);
  return SubjectId(CanonicalValue(name)) | 1;
}

// Weights of 1 are the same as none.
bool ChangesAWeight(const Column& column) {
  return std::any_of(column.numbers.begin(), column.numbers.end(),
                     [](double weight) { return !std::isnan(weight) && weight != 1; });
}

}  // namespace

absl::Status DesignColumns::BindNamed(ColumnBinder& binder) {
  using enum ColumnBinder::Cells;
  RB_ASSIGN_OR_RETURN(subject_,
                      binder.BindIfNamed(request_.subject(), ReadAs::kText, kMayBeMissing));
  RB_ASSIGN_OR_RETURN(weight_,
                      binder.BindIfNamed(request_.weight(), ReadAs::kNumber, kMayBeMissing));
  RB_ASSIGN_OR_RETURN(
      version_, binder.BindIfNamed(request_.version_column(), ReadAs::kCategory, kMayBeMissing));
  return absl::OkStatus();
}

absl::Status DesignColumns::Bind(std::optional<Slot> id, bool has_scores, ColumnBinder& binder) {
  has_scores_ = has_scores;
  RB_RETURN_IF_ERROR(BindNamed(binder));
  const Header& header = binder.header();
  std::vector<bool> is_taken(header.size());
  for (const ColumnRequest& request : binder.requests()) {
    if (request.index < header.size()) is_taken[request.index] = true;
  }
  std::optional<size_t> id_index;
  if (id && has_scores) id_index = binder.IndexOf(*id);
  for (const std::string& name : request_.ignore()) {
    RB_ASSIGN_OR_RETURN(const size_t index, header.Find(name));
    if (index < header.size()) is_taken[index] = true;
    if (index == id_index) id_index.reset();
  }

  if (const auto index = VersionColumnOf(header, is_taken); index && !version_) {
    if (has_scores) version_ = binder.Watch(*index, ReadAs::kCategory);
    is_taken[*index] = true;
  }
  if (version_) binder.Spell(*version_, ColumnBinder::Spelling::Kind::kShown);
  const bool seeks_subjects = !subject_ && !request_.independent_rows();
  if (seeks_subjects) WatchSubjects(id_index, is_taken, binder);

  const std::vector<std::optional<Hint>> hints = HintsOf(header);
  for (size_t index = 0; index < hints.size(); ++index) {
    if (!hints[index] || is_taken[index]) continue;
    const auto watched = [&] {
      return Watched{*hints[index], binder.Watch(index, hints[index]->read_as())};
    };
    using enum Hint::Kind;
    const Hint::Kind kind = hints[index]->kind;
    if (kind == kOtherId && seeks_subjects && has_scores) other_ids_.push_back(watched());
    if ((kind == kSamplingWeight || kind == kWeight) && !weight_) {
      possible_weights_.push_back(watched());
      // A word among sampling weights must not pass for an empty cell.
      if (kind == kSamplingWeight)
        binder.ReadInstead(possible_weights_.back().slot, ReadAs::kNumber);
    }
    // It may as well be the model of a car or of a phone.
    if (has_scores && !version_ && FoldCase(header.name(index)) == "model") {
      possible_version_ = watched().slot;
    }
  }
  return watch_.Bind({.subjects = true,
                      .folds = true,
                      .weights = true,
                      .ordinary = {request_.ignore().begin(), request_.ignore().end()}},
                     {}, {}, binder);
}

void DesignColumns::WatchSubjects(std::optional<size_t> id, const std::vector<bool>& is_taken,
                                  ColumnBinder& binder) {
  for (const auto& [index, hint, is_personal] : SubjectColumnsOf(binder.header())) {
    if (is_taken[index] && !(index == id && is_personal)) continue;
    // Hashes are quicker, where the cells have nothing to decide.
    const bool as_hash = hint.strength == Hint::Strength::kSure && joins_spellings_;
    possible_subjects_.push_back(
        {hint, binder.Watch(index, as_hash ? ReadAs::kHash : ReadAs::kCategory)});
  }
}

absl::Status DesignColumns::Inspect(const RoleTable& table, std::optional<Slot> label, Work& work) {
  // The checks that look at labels need all of them.
  if (label &&
      std::count(table[*label].codes.begin(), table[*label].codes.end(), Column::kMissing) > 0) {
    label.reset();
  }
  RB_ASSIGN_OR_RETURN(const FoundDesign found,
                      watch_.Inspect(table, label, {.takes_counts = false}, work));
  if (found.obstacle) builder_.Warn(WarningOf(*found.obstacle));

  RB_RETURN_IF_ERROR(ChooseWeight(table));
  ChooseSubject(table);
  if (subject_) {
    const std::vector<std::string>& names = table[*subject_].values;
    RB_RETURN_IF_ERROR(work.Reserve(std::ssize(names) * int64_t{sizeof(uint64_t)}, "the subjects"));
    subjects_by_code_.reserve(names.size());
    for (const std::string& name : names) {
      subjects_by_code_.push_back(SubjectOfSpelling(name, joins_spellings_));
    }
  } else {
    RB_RETURN_IF_ERROR(WarnOfRepeatedIds(table, work));
  }
  if (version_ && request_.version_column().empty()) {
    SayWhatWasTaken(table[*version_], "the version of the model, so each is judged by itself",
                    "version_column");
  }
  if (possible_version_ && table[*possible_version_].values.size() > 1) {
    const std::string& name = table[*possible_version_].name;
    builder_.Warn(fmt::format(
        "Column {} may name versions of the model, and they were pooled. If it does, use {}, and "
        "if not, use {}.",
        Quoted(name), OptionText("version_column", name), OptionText("ignore", name)));
  }
  return absl::OkStatus();
}

void DesignColumns::ChooseSubject(const RoleTable& table) {
  std::vector<std::string> rivals;
  for (const auto& [hint, slot] : possible_subjects_) {
    const Column& column = table[slot];
    if (!CouldHoldSubjects(hint, column, builder_.dialect().has_subjects)) continue;
    if (subject_) {
      rivals.push_back(column.name);
    } else {
      subject_ = slot;
    }
  }
  if (!subject_ || !request_.subject().empty()) return;
  std::string as = has_scores_ ? "the subjects, so each counts once a window"
                               : "the subjects of the rows whose scores name none";
  if (!rivals.empty()) as += fmt::format(", although {} could name them too", QuotedList(rivals));
  SayWhatWasTaken(table[*subject_], as, "subject");
}

// Only some batches would show it, so such a column is never taken unasked.
absl::Status DesignColumns::WarnOfRepeatedIds(const RoleTable& table, Work& work) {
  for (const auto& [hint, slot] : other_ids_) {
    const Clue clue = {hint, &table[slot]};
    RB_ASSIGN_OR_RETURN(const FoundDesign found,
                        InspectColumns({&clue, 1}, nullptr, table.lines, {}, work));
    if (!found.subject) continue;
    const std::string& name = table[slot].name;
    builder_.Warn(fmt::format(
        "Column {} repeats, but the rows were taken as independent. If rows that share it are "
        "related, use {} for every batch, or the alarm can fire falsely. If not, use {}.",
        Quoted(name), OptionText("subject", name), OptionText("ignore", name)));
  }
  return absl::OkStatus();
}

absl::Status DesignColumns::ChooseWeight(const RoleTable& table) {
  for (const auto& [hint, slot] : possible_weights_) {
    const Column& column = table[slot];
    if (!ChangesAWeight(column)) continue;
    if (hint.kind != Hint::Kind::kSamplingWeight || weight_) {
      return InvalidArgument("column {} may hold sampling weights; if so use {}, and if not use {}",
                             Quoted(column.name), OptionText("weight", column.name),
                             OptionText("ignore", column.name));
    }
    weight_ = slot;
    SayWhatWasTaken(column, "sampling weights", "weight");
  }
  return absl::OkStatus();
}

void DesignColumns::SayWhatWasTaken(const Column& column, std::string_view as,
                                    std::string_view option) {
  builder_.Warn(fmt::format("Column {} was taken as {}. Confirm that with {}, or use {}.",
                            Quoted(column.name), as, OptionText(option, column.name),
                            OptionText("ignore", column.name)));
}

void DesignColumns::Fill(const RoleTable& table, size_t row, IncomingRow& incoming) const {
  if (weight_) incoming.weight = table[*weight_].numbers[row];
  if (version_) incoming.version = table[*version_].text(row);
  if (!subject_) return;
  const Column& column = table[*subject_];
  if (column.type == ColumnType::kNumber) {
    incoming.subject = SubjectOfHash(column.numbers[row]);
  } else if (column.codes[row] != Column::kMissing) {
    incoming.subject = subjects_by_code_[column.codes[row]];
  }
  // A file of labels may have a card where that of the scores has a customer.
  incoming.subject_is_a_guess = !has_scores_ && request_.subject().empty();
}

}  // namespace rankbound::server

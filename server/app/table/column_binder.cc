#include "server/app/table/column_binder.h"

#include <algorithm>
#include <map>

#include "absl/container/flat_hash_set.h"
#include "core/base/status.h"
#include "core/table/text.h"

namespace rankbound::server {
namespace {

ReadAs TypeOfRole(Role role) {
  if (role == Role::kScore) return ReadAs::kNumber;
  return role == Role::kLabel ? ReadAs::kLabel : ReadAs::kText;
}

}  // namespace

Slot ColumnBinder::Add(size_t index, ReadAs as, bool required) {
  requests_.push_back(
      {.index = index, .as = as, .required = required, .as_printed = as != ReadAs::kInferred});
  spellings_.emplace_back();
  return requests_.size() - 1;
}

absl::Status ColumnBinder::CheckIsNotTheLabel(size_t index, const char* role) const {
  if (index != label_) return absl::OkStatus();
  return InvalidArgument("column {} cannot be both the label and a {}; check `label`",
                         Quoted(header_.name(index)), role);
}

absl::StatusOr<Slot> ColumnBinder::Bind(Role role, const std::string& name, Cells cells) {
  RB_ASSIGN_OR_RETURN(const size_t index, header_.Find(role, name));
  if (role == Role::kLabel) label_ = index;
  if (role == Role::kScore) RB_RETURN_IF_ERROR(CheckIsNotTheLabel(index, "score"));
  if (name.empty()) guessed_.emplace_back(role, index);
  const Slot slot = Add(index, TypeOfRole(role), cells == Cells::kRequired);
  if (role == Role::kLabel || role == Role::kTime) Spell(slot, Spelling::Kind::kAsWritten);
  return slot;
}

std::vector<size_t> ColumnBinder::RivalsFor(Role role) const {
  std::vector<size_t> rivals = header_.AllCandidates(role);
  std::erase_if(rivals, [this](size_t index) {
    return std::any_of(requests_.begin(), requests_.end(), [index](const ColumnRequest& request) {
      return request.index == index && request.as != ReadAs::kHash &&
             request.as != ReadAs::kInferred;
    });
  });
  return rivals;
}

std::vector<size_t> ColumnBinder::TakeRivals(Role role) {
  const bool was_guessed =
      std::erase_if(guessed_, [role](const auto& guess) { return guess.first == role; }) > 0;
  return was_guessed ? RivalsFor(role) : std::vector<size_t>();
}

std::vector<std::string> ColumnBinder::Warnings() const {
  std::vector<std::string> warnings = warnings_;
  for (const auto& [role, chosen] : guessed_) {
    std::vector<std::string> others;
    for (const size_t index : RivalsFor(role)) others.push_back(header_.name(index));
    if (others.empty()) continue;
    warnings.push_back(
        fmt::format("Column {1} was taken as the {0}, but {2} could be the {0} too. Say which you "
                    "mean with `{0}`.",
                    WordOf(role), Quoted(header_.name(chosen)), QuotedList(others)));
  }
  return warnings;
}

absl::StatusOr<std::optional<Slot>> ColumnBinder::BindIfPresent(Role role,
                                                                const std::string& name) {
  if (name.empty() && header_.AllCandidates(role).empty()) return std::nullopt;
  return Bind(role, name, Cells::kMayBeMissing);
}

absl::StatusOr<std::optional<Slot>> ColumnBinder::BindIfNamed(const std::string& name, ReadAs as,
                                                              Cells cells) {
  if (name.empty()) return std::nullopt;
  RB_ASSIGN_OR_RETURN(const size_t index, header_.Find(name));
  return Add(index, as, cells == Cells::kRequired);
}

absl::StatusOr<std::vector<Slot>> ColumnBinder::BindFeatures(
    const std::vector<WantedColumn>& wanted) {
  std::vector<Slot> slots;
  for (const WantedColumn& column : wanted) {
    RB_ASSIGN_OR_RETURN(const size_t index, header_.Find(column.name));
    RB_RETURN_IF_ERROR(CheckIsNotTheLabel(index, "feature"));
    slots.push_back(Add(index, column.as, column.required));
    requests_.back().as_printed = false;
    spellings_.back().known = column.categories;
  }
  return slots;
}

absl::StatusOr<std::vector<Slot>> ColumnBinder::BindTheRest(
    const std::vector<std::string>& ignored) {
  absl::flat_hash_set<size_t> left_out;
  for (const ColumnRequest& request : requests_) left_out.insert(request.index);
  for (const std::string& name : ignored) {
    RB_ASSIGN_OR_RETURN(const size_t index, header_.Find(name));
    left_out.insert(index);
  }
  std::vector<Slot> slots;
  for (size_t index = 0; index < header_.size(); ++index) {
    if (left_out.contains(index) || header_.name(index).empty()) continue;
    // Columns that share a name are one column.
    RB_ASSIGN_OR_RETURN(const size_t first, header_.Find(header_.name(index)));
    if (first != index) continue;
    slots.push_back(Add(index, ReadAs::kInferred, /*required=*/false));
  }
  if (slots.empty()) return InvalidArgument("the table has no column beside the label to use");
  return slots;
}

Slot ColumnBinder::Watch(size_t index, ReadAs as) {
  const Slot slot = Add(index, as, /*required=*/false);
  requests_[slot].may_be_absent = true;
  Spell(slot, Spelling::Kind::kAsWritten);
  return slot;
}

absl::Status ColumnBinder::KeepOnly(
    const std::vector<std::pair<std::string, std::string>>& values) {
  std::map<size_t, Slot> slots;
  for (const auto& [name, value] : values) {
    RB_ASSIGN_OR_RETURN(const size_t index, header_.Find(name));
    if (!slots.contains(index)) slots[index] = Watch(index, ReadAs::kHash);
    requests_[slots[index]].only.push_back(value);
  }
  return absl::OkStatus();
}

}  // namespace rankbound::server

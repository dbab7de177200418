#include "server/app/table/design_watch.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "core/base/status.h"
#include "core/sample/follow_up_hint.h"

namespace rankbound::server {
namespace {

bool IsSettled(Hint hint, const DesignWatch::Settled& settled) {
  using enum Hint::Kind;
  switch (hint.kind) {
    case kPerson:
    case kHolding:
    case kOtherId:
      return settled.subjects;
    case kFold:
      return settled.folds;
    case kRepeat:
      return settled.repeats;
    case kSamplingWeight:
    case kWeight:
      return settled.weights;
    case kCount:
      return settled.counts;
    case kSplit:
    case kTrainingFlag:
    case kTestFlag:
      return settled.split;
    case kOtherLabel:
      return false;
  }
  return false;
}

absl::StatusOr<absl::flat_hash_set<size_t>> IndicesOf(const std::vector<std::string>& names,
                                                      const Header& header) {
  absl::flat_hash_set<size_t> indices;
  for (const std::string& name : names) {
    RB_ASSIGN_OR_RETURN(const size_t index, header.Find(name));
    indices.insert(index);
  }
  return indices;
}

}  // namespace

absl::Status DesignWatch::Bind(const Settled& settled, const std::vector<Slot>& open,
                               const std::vector<Slot>& shown_apart, ColumnBinder& binder) {
  RB_ASSIGN_OR_RETURN(auto passed_over, IndicesOf(settled.ordinary, binder.header()));
  RB_ASSIGN_OR_RETURN(const auto left_out, IndicesOf(settled.left_out, binder.header()));
  absl::flat_hash_set<size_t> apart;
  for (const Slot slot : shown_apart) apart.insert(binder.IndexOf(slot));
  absl::flat_hash_set<Slot> still_open(open.begin(), open.end());
  still_open.insert(shown_apart.begin(), shown_apart.end());
  for (Slot slot = 0; slot < binder.requests().size(); ++slot) {
    if (!still_open.contains(slot)) passed_over.insert(binder.IndexOf(slot));
  }

  std::vector<std::optional<Hint>> hints = HintsOf(binder.header());
  for (const size_t index : binder.TakeRivals(Role::kLabel))
    hints[index] = {Hint::Kind::kOtherLabel};
  watched_.clear();
  for (size_t index = 0; index < hints.size(); ++index) {
    const std::optional<Hint>& hint = hints[index];
    if (!hint || IsSettled(*hint, settled) || passed_over.contains(index)) continue;
    // Among features, a model or a run is an ordinary category.
    if (hint->kind == Hint::Kind::kRepeat && settled.split) continue;
    if (left_out.contains(index) && hint->kind > Hint::Kind::kHolding) continue;
    watched_.push_back({*hint, binder.Watch(index, hint->read_as()), apart.contains(index)});
  }
  return absl::OkStatus();
}

absl::StatusOr<FoundDesign> DesignWatch::Inspect(const RoleTable& table, std::optional<Slot> label,
                                                 const InspectionTerms& terms, Work& work) const {
  std::vector<Clue> clues;
  clues.reserve(watched_.size());
  for (const auto& [hint, slot, is_shown_apart] : watched_)
    clues.push_back({hint, &table[slot], is_shown_apart});
  RB_ASSIGN_OR_RETURN(FoundDesign found, InspectColumns(clues, label ? &table[*label] : nullptr,
                                                        table.lines, terms, work));
  for (std::optional<size_t>* place :
       {&found.subject, &found.fold, &found.repeat, &found.weight, &found.single_subject}) {
    if (*place) *place = watched_[**place].slot;
  }
  return found;
}

std::vector<std::string> InspectedColumns(const Header& header) {
  const std::vector<std::optional<Hint>> hints = HintsOf(header);
  std::vector<size_t> others = PossibleFollowUpColumns(header);
  for (const Role role : {Role::kLabel, Role::kScore}) {
    for (const size_t index : header.AllCandidates(role)) others.push_back(index);
  }
  std::vector<std::string> names;
  for (size_t index = 0; index < hints.size(); ++index) {
    if (hints[index] || std::ranges::count(others, index) > 0) names.push_back(header.name(index));
  }
  return names;
}

absl::Status WithFindings(const absl::Status& status, const std::vector<std::string>& findings,
                          std::string_view way_out) {
  const bool is_refusal = absl::IsInvalidArgument(status) || absl::IsFailedPrecondition(status);
  if (!is_refusal || findings.empty()) return status;
  return Error(status.code(), "{}. {} If that is wrong, name the column with `{}`",
               std::string(status.message()), fmt::join(findings, " "), way_out);
}

}  // namespace rankbound::server

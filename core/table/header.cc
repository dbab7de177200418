#include "core/table/header.h"

#include <algorithm>
#include <charconv>
#include <tuple>

#include "core/base/status.h"
#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

std::string FoldName(std::string_view name) {
  std::string folded = FoldCase(Unquoted(Trim(name)));
  std::erase_if(
      folded, [](char c) { return IsBlank(c) || c == '_' || c == '-' || c == '\n' || c == '\r'; });
  return folded;
}

struct RoleNames {
  std::string_view word;
  // Folded names, in tiers: a name of an earlier tier wins, and two of one tier are ambiguous.
  std::vector<std::vector<std::string_view>> tiers;
};

RoleNames NamesOf(Role role) {
  switch (role) {
    case Role::kLabel:
      return {"label",
              {{"label"},
               {"labels", "ytrue", "truelabel", "target", "truth", "groundtruth", "actual",
                "trueclass", "ytest"},
               {"class", "outcome", "y", "response", "observed", "obs"}}};
    case Role::kScore:
      return {"score",
              {{"score"},
               {"scores", "yscore", "yprob", "yproba", "ypredproba", "probability", "prob", "proba",
                "predprob", "predproba", "predictedprobability", "modelscore", "riskscore", "logit",
                "decisionfunction"},
               {"prediction", "predictions", "pred", "preds", "ypred", "predicted", "yhat"}}};
    case Role::kId:
      return {"id", {{"id"}, {"rowid", "recordid", "requestid", "eventid", "uuid", "key"}}};
    case Role::kTime:
      return {"time", {{"time", "timestamp"}, {"datetime", "eventtime", "ts"}, {"date"}}};
  }
  return {};
}

}  // namespace

Header::Header(std::vector<std::string> names, Kind kind) : names_(std::move(names)), kind_(kind) {
  for (size_t index = 0; index < names_.size(); ++index) {
    by_folded_name_[FoldName(names_[index])].push_back(index);
  }
  for (auto& [folded, indices] : by_folded_name_) {
    std::sort(indices.begin(), indices.end(),
              [&](size_t a, size_t b) { return std::tie(names_[a], a) < std::tie(names_[b], b); });
  }
}

void Header::AddColumn(std::string name) {
  AddAlias(name, size());
  names_.push_back(std::move(name));
}

void Header::AddAlias(std::string_view name, size_t index) {
  by_folded_name_[FoldName(name)] = {index};
}

std::vector<size_t> Header::TwinsOf(size_t index) const {
  if (index >= size()) return {};
  std::vector<size_t> twins = by_folded_name_.at(FoldName(names_[index]));
  std::erase_if(twins,
                [&](size_t other) { return other <= index || names_[other] != names_[index]; });
  return twins;
}

std::string Header::name(size_t index) const {
  return index < names_.size() ? names_[index] : std::to_string(index - size());
}

std::vector<size_t> Header::Matches(std::string_view name) const {
  if (const auto found = by_folded_name_.find(FoldName(name)); found != by_folded_name_.end()) {
    const std::vector<size_t>& alike = found->second;
    const auto first = std::partition_point(alike.begin(), alike.end(),
                                            [&](size_t index) { return names_[index] < name; });
    if (first != alike.end() && names_[*first] == name) return {*first};
    std::vector<size_t> named = alike;
    const auto are_twins = [&](size_t a, size_t b) { return names_[a] == names_[b]; };
    named.erase(std::unique(named.begin(), named.end(), are_twins), named.end());
    return named;
  }
  uint32_t position = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), position);
  if (error != std::errc() || end != name.data() + name.size()) return {};
  if (kind_ == Kind::kPositional && position >= 1 && position <= size()) return {position - 1};
  if (kind_ == Kind::kSparse) return {size() + position};
  return {};
}

bool Header::Has(std::string_view name) const { return !Matches(name).empty(); }

absl::StatusOr<size_t> Header::Find(std::string_view name) const {
  const std::vector<size_t> matches = Matches(name);
  if (matches.empty()) return InvalidArgument("there is no column {}; {}", Quoted(name), Listing());
  if (matches.size() > 1) {
    return InvalidArgument("{} columns are named {}; give each a name of its own", matches.size(),
                           Quoted(name));
  }
  return matches.front();
}

std::vector<size_t> Header::Candidates(Role role) const {
  std::vector<size_t> candidates;
  for (const auto& tier : NamesOf(role).tiers) {
    for (const std::string_view name : tier) {
      for (const size_t index : Matches(name)) candidates.push_back(index);
    }
    if (!candidates.empty()) break;
  }
  return candidates;
}

absl::StatusOr<size_t> Header::Find(Role role, std::string_view name) const {
  if (!name.empty()) return Find(name);
  const std::string_view word = NamesOf(role).word;
  const std::vector<size_t> candidates = Candidates(role);
  if (candidates.empty()) {
    return InvalidArgument("no column is named {0}; choose one with `{0}`: {1}", word, Listing());
  }
  if (candidates.size() == 1) return candidates.front();
  const std::string &first = names_[candidates[0]], &second = names_[candidates[1]];
  return InvalidArgument("both {1} and {2} could be the {0}; choose one with `{0}`", word,
                         Quoted(first), Quoted(second));
}

std::optional<size_t> Header::Guess(Role role) const {
  const std::vector<size_t> candidates = Candidates(role);
  return candidates.size() == 1 ? std::optional(candidates.front()) : std::nullopt;
}

std::vector<size_t> Header::AllCandidates(Role role) const {
  std::vector<size_t> candidates;
  for (const auto& tier : NamesOf(role).tiers) {
    for (const std::string_view name : tier) {
      for (const size_t index : Matches(name)) candidates.push_back(index);
    }
  }
  return candidates;
}

std::string_view WordOf(Role role) { return NamesOf(role).word; }

std::string Header::Listing() const {
  if (kind_ == Kind::kPositional) {
    return fmt::format(
        "the table seems to have no header, so its columns are named 1 to {} (if it has one, use "
        "`header=true`)",
        size());
  }
  return "the columns are " + QuotedList(names_);
}

}  // namespace rankbound

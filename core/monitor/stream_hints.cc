#include "core/monitor/stream_hints.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <tuple>

#include "core/table/id_hash.h"
#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

// Whom a model is usually about, and then what such a one keeps for long.
constexpr std::array<std::string_view, 13> kUsualSubjects = {
    "cust", "patient", "user", "client", "applicant", "borrower", "account",
    "acct", "card",    "loan", "policy", "contract",  "device"};

size_t RankAmongUsualSubjects(const std::string& name) {
  const std::string folded = FoldCase(name);
  const auto is_in_name = [&](std::string_view word) {
    return folded.find(word) != std::string::npos || (word == "card" && folded.starts_with("cc"));
  };
  return std::find_if(kUsualSubjects.begin(), kUsualSubjects.end(), is_in_name) -
         kUsualSubjects.begin();
}

bool IsAFlag(const std::string& value) {
  constexpr std::array<std::string_view, 8> kFlags = {"0", "1", "yes", "no", "y", "n", "t", "f"};
  return std::find(kFlags.begin(), kFlags.end(), LooseValue(value)) != kFlags.end();
}

}  // namespace

std::vector<SubjectColumn> SubjectColumnsOf(const Header& header) {
  std::vector<std::optional<Hint>> hints = HintsOf(header);
  for (const char* name : {"card", "card_fingerprint", "cardholder", "cardholder_id", "pan"}) {
    if (header.Has(name) && header.Find(name).ok())
      hints[*header.Find(name)] = {Hint::Kind::kHolding};
  }
  std::vector<SubjectColumn> columns;
  for (size_t index = 0; index < hints.size(); ++index) {
    if (!hints[index] || hints[index]->kind > Hint::Kind::kHolding) continue;
    columns.push_back({index, *hints[index],
                       hints[index]->kind == Hint::Kind::kPerson ||
                           RankAmongUsualSubjects(header.name(index)) < kUsualSubjects.size()});
  }
  const auto rank = [&](const SubjectColumn& column) {
    const std::string name = header.name(column.index);
    return std::tuple(column.hint.kind, RankAmongUsualSubjects(name),
                      column.hint.strength != Hint::Strength::kSure, name);
  };
  std::sort(columns.begin(), columns.end(),
            [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  return columns;
}

bool CouldHoldSubjects(Hint hint, const Column& cells, bool has_subjects) {
  if (hint.strength == Hint::Strength::kSure) return true;
  if (!has_subjects && cells.size() >= 100 && cells.values.size() < 10) return false;
  const auto could_be_an_id = [&](const std::string& value) {
    const CellForm form = FormOfHash(IdHash(value));
    return !IsAFlag(value) && form != CellForm::kFraction &&
           !(hint.needs_long_values && form == CellForm::kShortNumber) &&
           (hint.kind == Hint::Kind::kPerson || std::any_of(value.begin(), value.end(), IsDigit));
  };
  return std::any_of(cells.values.begin(), cells.values.end(), could_be_an_id);
}

std::optional<size_t> VersionColumnOf(const Header& header, const std::vector<bool>& is_taken) {
  for (const char* name : {"model_version", "model_version_id", "model_ver", "model_revision",
                           "scorer_version", "score_version", "scorecard_version", "model_variant",
                           "model_tag", "model_id", "model_name", "version"}) {
    if (!header.Has(name)) continue;
    if (const auto index = header.Find(name); index.ok() && !is_taken[*index]) return *index;
  }
  return std::nullopt;
}

}  // namespace rankbound

#include "core/table/internal/id_columns.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

std::string LettersOfName(std::string_view name) {
  std::string letters = absl::AsciiStrToLower(std::string(name));
  std::erase_if(letters, [](char c) { return !absl::ascii_isalnum(c); });
  return letters;
}

}  // namespace

bool IsNamedLikeAnId(std::string_view name) {
  const std::string lower = absl::AsciiStrToLower(std::string(name));
  for (const std::string_view word : {"id", "uuid", "guid"}) {
    if (!lower.ends_with(word)) continue;
    const size_t before = name.size() - word.size();
    if (before == 0 || !absl::ascii_isalnum(name[before - 1])) return true;
    if (absl::ascii_islower(name[before - 1]) && absl::ascii_isupper(name[before])) return true;
  }
  return false;
}

bool IsNamedLikeAFold(std::string_view name) {
  const std::string letters = LettersOfName(name);
  for (const std::string_view kind : {"", "cv", "k", "oof", "outer", "test", "val", "validation"}) {
    for (const std::string_view tag : {"", "s", "id", "idx", "index", "no", "num", "number"}) {
      if (letters == fmt::format("{}fold{}", kind, tag)) return true;
    }
  }
  return letters == "cv" || letters == "cvsplit" || letters == "resample";
}

bool IsNamedLikeASubject(std::string_view name) {
  const std::string letters = LettersOfName(name);
  for (const std::string_view who :
       {"account", "applicant", "borrower", "client", "cust", "customer", "household", "member",
        "mrn", "participant", "patient", "person", "subj", "subject", "user"}) {
    if (letters == "id" + std::string(who)) return true;
    if (!letters.starts_with(who)) continue;
    const std::string_view rest = std::string_view(letters).substr(who.size());
    for (const std::string_view tag :
         {"", "id", "key", "nbr", "no", "nr", "num", "number", "uuid"}) {
      if (rest == tag) return true;
    }
  }
  return false;
}

absl::StatusOr<std::optional<std::string>> RepeatedIdWarning(const Column& hashes,
                                                             const LineMap& lines, Work& work) {
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(sizeof(uint64_t) * hashes.size(), "checking the ids"));
  std::vector<uint64_t> keys;
  keys.reserve(hashes.size());
  for (const double hash : hashes.numbers) {
    if (!std::isnan(hash)) keys.push_back(OrderKey(hash));
  }
  SortKeys(keys);
  const auto repeat = std::adjacent_find(keys.begin(), keys.end());
  if (repeat == keys.end() || keys.front() == keys.back()) return std::nullopt;

  const std::vector<double>& cells = hashes.numbers;
  const auto first = std::find(cells.begin(), cells.end(), FromOrderKey(*repeat));
  const auto second = std::find(first + 1, cells.end(), *first);
  const auto distinct = std::unique(keys.begin(), keys.end()) - keys.begin();
  return fmt::format(
      "Column {0} repeats values: {1} rows have {2} different ones, and {3} and {4} have the "
      "same. Rows of one subject are not independent, so the bounds would be too narrow. If it "
      "says whom a row is about, pass {0} as `subject`.",
      Quoted(hashes.name), WithCommas(keys.size()), WithCommas(distinct),
      lines.Place(first - cells.begin()), lines.Place(second - cells.begin()));
}

}  // namespace rankbound

#include "core/sample/inspection.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/sample/sort.h"
#include "core/table/id_hash.h"
#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

struct IdCounts {
  size_t rows = 0;  // That have an id.
  size_t distinct = 0;
  size_t most_rows = 0;  // Of one id.
  std::array<size_t, 3> by_form{};

  bool AreMostly(CellForm form) const { return 2 * by_form[static_cast<size_t>(form)] > distinct; }
};

IdCounts CountIds(const Column& hashes) {
  std::vector<uint64_t> keys;
  keys.reserve(hashes.size());
  for (const double hash : hashes.numbers) {
    if (!std::isnan(hash)) keys.push_back(std::bit_cast<uint64_t>(hash));
  }
  SortKeys(keys);
  IdCounts counts{.rows = keys.size()};
  ForEachRun(keys, [&counts](uint64_t key, size_t rows) {
    ++counts.distinct;
    counts.most_rows = std::max(counts.most_rows, rows);
    ++counts.by_form[static_cast<size_t>(FormOfHash(std::bit_cast<double>(key)))];
  });
  return counts;
}

// A column of a few values is a category, unless its name leaves no doubt. A name that says little
// needs more values than there are rows to a value.
bool HasValuesOfSubjects(Hint hint, IdCounts counts) {
  if (hint.strength == Hint::Strength::kSure) return counts.distinct >= 2;
  if (counts.AreMostly(CellForm::kFraction) ||
      (hint.needs_long_values && counts.AreMostly(CellForm::kShortNumber)))
    return false;
  return static_cast<double>(counts.distinct) >=
         (hint.strength == Hint::Strength::kLikely ? 10 : std::max(20.0, std::sqrt(counts.rows)));
}

// Whether a row's label differs from that of the last row with its id at most half as often as from
// that of any row.
bool SharesLabels(const Column& ids, const Column& label) {
  absl::flat_hash_map<double, uint32_t> last_label;
  std::vector<double> by_label(label.values.size());
  double repeats = 0;
  double changes = 0;
  for (size_t row = 0; row < ids.size(); ++row) {
    ++by_label[label.codes[row]];
    if (std::isnan(ids.numbers[row])) continue;
    const auto [last, is_new] = last_label.try_emplace(ids.numbers[row], label.codes[row]);
    repeats += !is_new;
    changes += std::exchange(last->second, label.codes[row]) != label.codes[row];
  }
  double by_chance = 1;
  for (const double rows : by_label)
    by_chance -= std::pow(rows / static_cast<double>(ids.size()), 2);
  return changes <= repeats * by_chance / 2;
}

// Whether rows that agree in `inner` always agree in `outer`, where both have a value.
template <typename Cell>
bool LiesWithin(const Column& inner, const std::vector<Cell>& outer) {
  absl::flat_hash_map<double, Cell> outer_of;
  for (size_t row = 0; row < outer.size(); ++row) {
    if (std::isnan(inner.numbers[row]) || std::isnan(outer[row])) continue;
    if (outer_of.try_emplace(inner.numbers[row], outer[row]).first->second != outer[row])
      return false;
  }
  return true;
}

struct NumberProfile {
  explicit NumberProfile(const Column& column) {
    for (size_t row = 0; row < column.size(); ++row) {
      const double value = column.number(row);
      if (!(value >= 0 && std::isfinite(value))) {
        if (unusable++ == 0) first_unusable_row = row;
        has_negative |= value < 0;
        continue;
      }
      least = std::min(least, value);
      most = std::max(most, value);
      is_whole &= value == std::floor(value);
    }
    could_weigh_rows = least < most && !has_negative && unusable <= column.size() / 10;
  }

  double least = HUGE_VAL;
  double most = 0;
  bool is_whole = true;
  bool has_negative = false;
  size_t unusable = 0;
  size_t first_unusable_row = 0;
  bool could_weigh_rows = false;
};

bool IsOneOf(const std::string& value, std::initializer_list<std::string_view> words) {
  std::string letters = absl::AsciiStrToLower(CanonicalValue(value));
  std::erase_if(letters, [](char c) { return !absl::ascii_isalpha(c); });
  for (const std::string_view ending : {"set", "data", "sample"}) {
    if (letters.ends_with(ending) && letters != "insample" && letters != "outofsample")
      letters.resize(letters.size() - ending.size());
  }
  return std::find(words.begin(), words.end(), letters) != words.end();
}

bool MeansTraining(const std::string& value) {
  return absl::StartsWithIgnoreCase(std::string(Trim(value)), "train") ||
         IsOneOf(value, {"trn", "tr", "fit", "dev", "development", "build", "learn", "learning",
                         "insample", "derivation"});
}

bool MeansTest(const std::string& value) {
  return absl::StartsWithIgnoreCase(std::string(Trim(value)), "test") ||
         IsOneOf(value,
                 {"tst", "te", "holdout", "heldout", "oot", "oos", "outoftime", "outofsample"});
}

bool MeansValidation(const std::string& value) {
  return IsOneOf(value, {"val", "valid", "validate", "validation", "eval", "evaluation"});
}

bool MeansYes(const std::string& value) {
  return ParseNumber(Trim(value)) == 1 || IsOneOf(value, {"true", "t", "yes", "y"});
}

// The values that rows have.
std::vector<std::string> PartsOf(const Column& column) {
  std::vector<std::string> parts;
  for (const std::string& value : column.values) {
    if (!IsMissingMarker(Trim(value))) parts.push_back(value);
  }
  return parts;
}

class Inspector {
 public:
  Inspector(std::span<const Clue> clues, const LineMap& lines, const InspectionTerms& terms)
      : clues_(clues), lines_(lines), terms_(terms) {}

  absl::StatusOr<FoundDesign> Run(const Column* label) && {
    using enum Hint::Kind;
    for (size_t place = 0; place < clues_.size(); ++place) {
      const Clue& clue = clues_[place];
      const Hint::Kind kind = clue.hint.kind;
      if (kind == kOtherLabel) RB_RETURN_IF_ERROR(CheckOtherLabel(*clue.cells, *label));
      if (kind == kSplit || kind == kTrainingFlag || kind == kTestFlag || kind == kFold)
        RB_RETURN_IF_ERROR(CheckSplit(clue));
      if (kind == kCount) RB_RETURN_IF_ERROR(CheckCount(*clue.cells));
      if (kind == kWeight || kind == kSamplingWeight) RB_RETURN_IF_ERROR(FindWeight(place));
      if (kind == kFold) RB_RETURN_IF_ERROR(FindFold(place));
    }
    for (size_t place = 0; place < clues_.size(); ++place) {
      if (clues_[place].hint.kind == kRepeat) RB_RETURN_IF_ERROR(FindRepeat(place, label));
    }
    for (const Hint::Kind kind : {kPerson, kHolding, kOtherId}) {
      if (!found_.subject) RB_RETURN_IF_ERROR(FindSubject(kind, label));
    }
    if (found_.subject && !terms_.takes_subjects) {
      const Column& ids = *clues_[*std::exchange(found_.subject, std::nullopt)].cells;
      found_.findings.pop_back();
      found_.obstacle = ObstacleBecause(
          fmt::format("column {} repeats, and subjects go with neither counts nor bins",
                      Quoted(ids.name)),
          fmt::format("keep one row of each subject, or use {} if the rows are independent",
                      Ordinary(ids)));
    }
    return std::move(found_);
  }

 private:
  std::string Ordinary(const Column& column) const {
    return OptionText(terms_.ordinary_option, column.name);
  }

  static absl::Status CheckOtherLabel(const Column& other, const Column& label) {
    if (CountIds(other).distinct != 2 || LiesWithin(other, label.codes)) return absl::OkStatus();
    return InvalidArgument(
        "both {} and {} could be the label, and they differ; choose with {} or {}",
        Quoted(label.name), Quoted(other.name), OptionText("label", label.name),
        OptionText("label", other.name));
  }

  absl::Status CheckSplit(const Clue& clue) {
    const Column& column = *clue.cells;
    const std::vector<std::string> parts = PartsOf(column);
    const Hint::Kind kind = clue.hint.kind;
    const bool is_flag = (kind == Hint::Kind::kTrainingFlag || kind == Hint::Kind::kTestFlag) &&
                         parts.size() <= 2 && std::any_of(parts.begin(), parts.end(), MeansYes);
    const auto marks_training = [&](const std::string& part) {
      return is_flag ? MeansYes(part) == (kind == Hint::Kind::kTrainingFlag) : MeansTraining(part);
    };
    auto fresh = is_flag ? std::find_if_not(parts.begin(), parts.end(), marks_training)
                         : std::find_if(parts.begin(), parts.end(), MeansTest);
    if (fresh == parts.end()) fresh = std::find_if(parts.begin(), parts.end(), MeansValidation);
    const auto training = std::count_if(parts.begin(), parts.end(), marks_training);
    const bool name_is_weak = clue.hint.strength == Hint::Strength::kWeak;
    const bool has_training_rows = training > 0 && (fresh != parts.end() || !name_is_weak);
    const bool has_blanks =
        parts.size() < column.values.size() ||
        std::count(column.codes.begin(), column.codes.end(), Column::kMissing) > 0;
    const bool may_have_them = clue.hint.strength == Hint::Strength::kSure &&
                               (fresh == parts.end() ? parts.size() > 1 : has_blanks);
    if (!has_training_rows && !may_have_them) return absl::OkStatus();
    const std::string rows_to_keep =
        OptionText("where", column.name + "=" + (fresh != parts.end() ? *fresh : "VALUE"));
    const bool are_all_training = training == std::ssize(parts);
    if (clue.is_shown_apart || are_all_training) {
      found_.obstacle = ObstacleBecause(
          fmt::format("column {} marks rows that the scorer may have been trained on",
                      Quoted(column.name)),
          fmt::format("{}, or use {} if it saw none",
                      are_all_training && !has_blanks
                          ? "score rows that it never saw"
                          : "keep the rows that it never saw with " + rows_to_keep,
                      Ordinary(column)));
      return absl::OkStatus();
    }
    return InvalidArgument(
        "column {} holds {}, so the scorer may have been trained on some of these rows; keep those "
        "that it never saw with {}, or use {} if it saw none",
        Quoted(column.name), QuotedList(parts), rows_to_keep, Ordinary(column));
  }

  absl::Status CheckCount(const Column& column) const {
    const NumberProfile profile(column);
    if (!profile.could_weigh_rows || !profile.is_whole) return absl::OkStatus();
    return InvalidArgument(
        "column {} may say how many rows each line stands for; if so {}, and if not use {}",
        Quoted(column.name),
        terms_.takes_counts ? "use " + OptionText("count", column.name)
                            : "write each row out that often",
        Ordinary(column));
  }

  absl::Status FindWeight(size_t place) {
    const Column& column = *clues_[place].cells;
    const NumberProfile profile(column);
    const bool is_clear = clues_[place].hint.kind == Hint::Kind::kSamplingWeight;
    if (is_clear ? !(profile.least < profile.most) : !profile.could_weigh_rows)
      return absl::OkStatus();
    if (is_clear && profile.unusable == 0 && !found_.weight) {
      found_.weight = place;
      found_.findings.push_back(
          fmt::format("Column {} was taken as sampling weights.", Quoted(column.name)));
      return absl::OkStatus();
    }
    return InvalidArgument(
        "column {} may hold sampling weights{}; if so use {}, and if not use {}",
        Quoted(column.name),
        is_clear && profile.unusable > 0
            ? fmt::format(", though {} has none", lines_.Place(profile.first_unusable_row))
            : "",
        OptionText("weight", column.name), Ordinary(column));
  }

  // Whether each value has as many rows of each class as any other.
  static bool AreStacked(const Column& runs, const Column& label) {
    if (runs.values.size() * label.values.size() > runs.size() / 5) return false;
    std::vector<std::vector<size_t>> counts(runs.values.size(),
                                            std::vector<size_t>(label.values.size()));
    for (size_t row = 0; row < runs.size(); ++row) {
      if (runs.codes[row] != Column::kMissing) ++counts[runs.codes[row]][label.codes[row]];
    }
    return std::adjacent_find(counts.begin(), counts.end(), std::not_equal_to<>()) == counts.end();
  }

  absl::Status FindRepeat(size_t place, const Column* label) {
    const Column& column = *clues_[place].cells;
    const std::vector<std::string> parts = PartsOf(column);
    if (parts.size() < 2) return absl::OkStatus();
    if (found_.fold || terms_.has_named_folds) {
      found_.repeat = place;
      return absl::OkStatus();
    }
    if (label == nullptr || !AreStacked(column, *label)) return absl::OkStatus();
    return InvalidArgument(
        "each value of column {} has the same labels, so the same rows may have been scored {} "
        "times; if so keep one with {}, and if not use {}",
        Quoted(column.name), WithCommas(parts.size()),
        OptionText("where", column.name + "=" + parts[0]), Ordinary(column));
  }

  absl::Status FindFold(size_t place) {
    const Column& column = *clues_[place].cells;
    const std::vector<std::string> parts = PartsOf(column);
    // A fold change is a fraction, and so is a coefficient of variation.
    const auto is_fraction = [](const std::string& part) {
      const std::optional<double> number = ParseNumber(part);
      return number && *number != std::floor(*number);
    };
    if (parts.size() < 2 || std::any_of(parts.begin(), parts.end(), is_fraction))
      return absl::OkStatus();
    if (!terms_.takes_folds) {
      found_.obstacle = ObstacleBecause(
          fmt::format("column {} shows that the scores come from a cross-validation, and only the "
                      "mean AUC of its folds can be bounded",
                      Quoted(column.name)),
          fmt::format("evaluate the AUC alone, keep one fold with {}, or use {} if one model that "
                      "saw none of these rows scored them all",
                      OptionText("where", column.name + "=" + parts[0]), Ordinary(column)));
      return absl::OkStatus();
    }
    if (found_.fold) {
      return InvalidArgument("both {} and {} could be the folds; choose one with `fold_column`",
                             Quoted(clues_[*found_.fold].cells->name), Quoted(column.name));
    }
    found_.fold = place;
    found_.findings.push_back(fmt::format("Column {} was taken as the folds of a cross-validation.",
                                          Quoted(column.name)));
    return absl::OkStatus();
  }

  // Of several ids that repeat, the subject is the one that the others lie within.
  absl::Status FindSubject(Hint::Kind kind, const Column* label) {
    // Where each row is about another person, a store or a product only describes it.
    if (kind == Hint::Kind::kOtherId && found_.single_subject &&
        clues_[*found_.single_subject].hint.kind == Hint::Kind::kPerson)
      return absl::OkStatus();
    std::vector<std::pair<IdCounts, size_t>> repeating;  // With each one's place.
    for (size_t place = 0; place < clues_.size(); ++place) {
      const Clue& clue = clues_[place];
      if (clue.hint.kind != kind || (clue.is_shown_apart && kind == Hint::Kind::kOtherId)) continue;
      const IdCounts counts = CountIds(*clue.cells);
      if (!HasValuesOfSubjects(clue.hint, counts)) continue;
      const bool may_be_a_category = terms_.has_features && kind == Hint::Kind::kOtherId &&
                                     clue.hint.strength == Hint::Strength::kWeak;
      if (may_be_a_category && !SharesLabels(*clue.cells, *label)) continue;
      if (counts.distinct < counts.rows) {
        repeating.emplace_back(counts, place);
      } else if (kind != Hint::Kind::kOtherId && !found_.single_subject) {
        found_.single_subject = place;
      }
    }
    std::erase_if(repeating, [&](const auto& id) {
      return found_.single_subject && !HasValuesOfSubjects({kind, Hint::Strength::kWeak}, id.first);
    });
    if (repeating.empty()) return absl::OkStatus();
    std::stable_sort(repeating.begin(), repeating.end(), [](const auto& a, const auto& b) {
      return a.first.distinct < b.first.distinct;
    });
    const Column& coarsest = *clues_[repeating[0].second].cells;
    for (const auto& [counts, place] : std::span(repeating).subspan(1)) {
      const Column& other = *clues_[place].cells;
      if (LiesWithin(other, coarsest.numbers)) continue;
      return InvalidArgument(
          "both {} and {} repeat, and either could say whom a row is about; choose with {} or {}, "
          "or use `independent_rows=true` if neither does",
          Quoted(coarsest.name), Quoted(other.name), OptionText("subject", coarsest.name),
          OptionText("subject", other.name));
    }
    found_.subject = repeating[0].second;
    const IdCounts& counts = repeating[0].first;
    const bool has_a_giant = counts.most_rows > counts.rows / 10 && counts.distinct > 100;
    found_.findings.push_back(fmt::format(
        "Column {} repeats, so its {} values were taken as subjects.{}", Quoted(coarsest.name),
        WithCommas(counts.distinct),
        has_a_giant ? fmt::format(" One of them has {} rows; if it only stands for an unknown "
                                  "subject, leave those cells empty.",
                                  WithCommas(counts.most_rows))
                    : ""));
    return absl::OkStatus();
  }

  std::span<const Clue> clues_;
  const LineMap& lines_;
  const InspectionTerms& terms_;
  FoundDesign found_;
};

}  // namespace

absl::StatusOr<FoundDesign> InspectColumns(std::span<const Clue> clues, const Column* label,
                                           const LineMap& lines, const InspectionTerms& terms,
                                           Work& work) {
  if (clues.empty()) return FoundDesign{};
  // Sorted keys, or for a second id a map that is half empty.
  const auto ids =
      std::count_if(clues.begin(), clues.end(), [](const Clue& clue) { return clue.hint.is_id(); });
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow((ids > 1 || terms.has_features ? 4 : 1) * sizeof(uint64_t) *
                                      clues[0].cells->size(),
                                  "inspecting the columns"));
  return Inspector(clues, lines, terms).Run(label);
}

std::vector<uint64_t> SubjectIdsOfHashes(const Column& hashes) {
  std::vector<uint64_t> ids;
  ids.reserve(hashes.size());
  for (const double hash : hashes.numbers) {
    // No hash has its highest bit set.
    ids.push_back(std::isnan(hash) ? ~uint64_t{ids.size()} : std::bit_cast<uint64_t>(hash));
  }
  return ids;
}

}  // namespace rankbound

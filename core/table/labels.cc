#include "core/table/labels.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"
#include "core/table/number.h"
#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

// More than this, and the column is surely something else.
constexpr size_t kMostLabelValues = 10'000;

absl::Status TooManyLabelValues(const Column& column) {
  return InvalidArgument(
      "the label column {} has more than {} different values; choose the column of classes with "
      "`label`",
      Quoted(column.name), kMostLabelValues);
}

absl::StatusOr<Column> NumbersAsText(const Column& column) {
  Column text{.name = column.name, .type = ColumnType::kText};
  text.codes.reserve(column.numbers.size());
  absl::flat_hash_map<double, uint32_t> codes;
  for (const double number : column.numbers) {
    if (std::isnan(number)) {
      text.codes.push_back(Column::kMissing);
      continue;
    }
    const auto [entry, is_new] = codes.try_emplace(number, text.values.size());
    if (is_new) text.values.push_back(fmt::format("{}", number));
    if (text.values.size() > kMostLabelValues) return TooManyLabelValues(column);
    text.codes.push_back(entry->second);
  }
  return text;
}

// A dash may be a class beside a plus. Beside two others, it marks a row that has no label.
absl::Status RefuseDashes(const Column& column, const std::set<std::string>& classes) {
  for (const char* dash : {"-", "\u2013", "\u2014"}) {
    if (classes.size() <= 2 || !classes.contains(dash) || classes.contains("+")) continue;
    return InvalidArgument(
        "the label column {} holds {}, which looks like a missing label; declare it with "
        "`missing_values`, or give it a name with `label_map`",
        Quoted(column.name), Quoted(dash));
  }
  return absl::OkStatus();
}

// Beside a scale that starts at 0 or 1, the codes such as 7, 8, 88, 98 or 255 that stand far above
// it. Empty if the labels are anything else.
std::set<std::string> CodesAboveAScale(std::set<std::string> labels) {
  constexpr int kLeastGap = 4;
  int steps = static_cast<int>(labels.erase("0"));
  int next = 1;
  for (; labels.erase(std::to_string(next)) > 0; ++next) ++steps;
  const auto is_code = [next](const std::string& label) {
    return (label == "255" || label.find_first_not_of("789") == std::string::npos) &&
           ParseNumber(label).value_or(0) >= next + kLeastGap;
  };
  if (steps < 2 || !std::ranges::all_of(labels, is_code)) labels.clear();
  return labels;
}

// Surveys and PLINK write -9, 99 and the like where a label is not known.
absl::Status RefuseCodesForMissing(const Column& column, const std::set<std::string>& classes,
                                   const std::string& positive) {
  const auto is_negative = [](const std::string& label) {
    return ParseNumber(label).value_or(0) < 0;
  };
  // As in a scale from -2 to 2.
  const bool negatives_are_steps =
      classes.contains("-1") && std::ranges::count_if(classes, is_negative) > 1;
  const std::set<std::string> far_codes = CodesAboveAScale(classes);
  for (const std::string& label : classes) {
    const std::optional<double> number = ParseNumber(label);
    if (!number || label == positive) continue;
    const bool is_nines = label.find_first_not_of('9', *number < 0 ? 1 : 0) == std::string::npos;
    const double nearer_to_zero = *number - std::copysign(1, *number);
    const bool stands_apart = is_nines && !classes.contains(fmt::format("{}", nearer_to_zero));
    const bool is_code = classes.size() > 2 ? stands_apart || (*number < 0 && !negatives_are_steps)
                                            : is_nines && *number < 0;
    if (!is_code && !far_codes.contains(label)) continue;
    return InvalidArgument(
        "the label column {} holds {}, which looks like a code for a missing label; if it is, use "
        "{} with `drop_missing=true`, and if it is a class, give it a name with `label_map`, as in "
        "{}",
        Quoted(column.name), label, OptionText("missing_values", label), Quoted(label + "=other"));
  }
  return absl::OkStatus();
}

// The canonical value of the positive class.
absl::StatusOr<std::string> ChoosePositive(const Column& column, const LabelOptions& options,
                                           const std::set<std::string>& classes) {
  if (!options.positive.empty()) {
    std::string positive = CanonicalLabel(options.positive);
    if (classes.contains(positive) || options.positive_may_be_absent) return positive;
    return InvalidArgument(
        "no row has the label {} that was given as `positive`; the label column {} holds {}",
        Quoted(options.positive), Quoted(column.name), QuotedList(column.values));
  }
  const auto within = [&](const std::set<std::string>& pair) {
    return std::includes(pair.begin(), pair.end(), classes.begin(), classes.end());
  };
  if (within({"0", "1"}) || within({"-1", "1"})) return "1";
  if (within({"n", "y"}) && !classes.empty()) return "y";
  if (within({"f", "t"}) && !classes.empty()) return "t";
  return InvalidArgument(
      "it is unclear which class is positive: the label column {} holds {}; name the positive "
      "value with `positive`",
      Quoted(column.name), QuotedList(column.values));
}

}  // namespace

std::string CanonicalLabel(std::string_view text) {
  std::string folded = LooseValue(text);
  if (folded == "yes") return "1";
  if (folded == "no") return "0";
  std::optional<double> number = ParseNumber(folded);
  if (!number) number = ParseNumber(folded, DecimalMark::kComma);
  return number ? fmt::format("{}", *number + 0.0) : folded;
}

std::optional<size_t> PlaceOfLabel(std::string_view text, std::span<const std::string> labels) {
  const auto exact = std::find(labels.begin(), labels.end(), text);
  if (exact != labels.end()) return exact - labels.begin();
  const std::string canonical = CanonicalLabel(text);
  std::optional<size_t> found;
  for (size_t place = 0; place < labels.size(); ++place) {
    if (CanonicalLabel(labels[place]) != canonical) continue;
    if (found) return std::nullopt;
    found = place;
  }
  return found;
}

absl::StatusOr<Labels> ReadLabels(const Column& column, const LabelOptions& options, Work& work) {
  const auto rows = static_cast<int64_t>(column.size());
  if (column.type == ColumnType::kNumber) {
    RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                        work.Borrow(sizeof(uint32_t) * rows, "the labels"));
    RB_ASSIGN_OR_RETURN(const Column text, NumbersAsText(column));
    return ReadLabels(text, options, work);
  }
  if (column.values.size() > kMostLabelValues) return TooManyLabelValues(column);
  std::vector<std::string> canonical;
  for (const std::string& value : column.values) canonical.push_back(CanonicalLabel(value));
  const std::set<std::string> classes(canonical.begin(), canonical.end());
  RB_RETURN_IF_ERROR(RefuseDashes(column, classes));
  RB_ASSIGN_OR_RETURN(const std::string positive, ChoosePositive(column, options, classes));
  if (!options.takes_codes_as_classes)
    RB_RETURN_IF_ERROR(RefuseCodesForMissing(column, classes, positive));

  Labels labels{.positive = options.positive.empty() ? positive : options.positive};
  std::vector<uint8_t> by_code(canonical.size());
  for (size_t code = canonical.size(); code-- > 0;) {
    by_code[code] = canonical[code] == positive;
    if (by_code[code]) labels.positive = column.values[code];
  }
  if (const size_t others = classes.size() - classes.count(positive); others > 1) {
    labels.note = fmt::format(
        "One against the rest: {} is positive, and the other {} values of {} "
        "are negative.",
        Quoted(labels.positive), others, Quoted(column.name));
  }

  RB_RETURN_IF_ERROR(work.Reserve(rows, "the labels"));
  labels.is_positive.resize(column.size());
  uint8_t* out = labels.is_positive.data();
  const uint8_t* const lookup = by_code.data();
  int64_t positives = 0;
  for (const uint32_t code : column.codes) {
    if (code == Column::kMissing) {
      return InvalidArgument("row {} has no label in column {}",
                             out - labels.is_positive.data() + 1, Quoted(column.name));
    }
    positives += * out++ = lookup[code];
  }
  labels.positive_count = positives;
  labels.negative_count = rows - positives;
  return labels;
}

}  // namespace rankbound

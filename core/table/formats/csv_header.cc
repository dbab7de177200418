#include "core/table/formats/csv_header.h"

#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "core/base/status.h"
#include "core/table/columns/profile.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

struct RecordTraits {
  size_t filled = 0;
  size_t distinct_words = 0;
  size_t numbers_in_place = 0;  // In columns of numbers.
  size_t words_out_of_place = 0;
};

std::vector<RecordTraits> TraitsOf(const CsvStart& start, const MissingValues& missing) {
  // Judged from the lower half, where there is no title.
  std::vector<int64_t> lead_of_numbers(start.usual_width);
  const auto is_word = [&](const std::string& cell) {
    return !LooksLikeNumber(cell) && !missing.Includes(cell, ReadAs::kNumber);
  };
  for (const CsvRecord& record : std::span(start.records).subspan(start.records.size() / 2)) {
    if (record.cells.size() != start.usual_width) continue;
    for (size_t field = 0; field < start.usual_width; ++field) {
      const std::string& cell = record.cells[field];
      lead_of_numbers[field] += LooksLikeNumber(cell) ? 2 : -is_word(cell);
    }
  }
  std::vector<RecordTraits> all;
  for (const CsvRecord& record : start.records) {
    RecordTraits& traits = all.emplace_back();
    absl::flat_hash_set<std::string_view> words;
    for (size_t field = 0; field < record.cells.size(); ++field) {
      const std::string& cell = record.cells[field];
      const bool is_numeric = field < start.usual_width && lead_of_numbers[field] > 0;
      traits.filled += !cell.empty();
      if (is_word(cell)) {
        words.insert(cell);
        traits.words_out_of_place += is_numeric;
      } else {
        traits.numbers_in_place += is_numeric && LooksLikeNumber(cell);
      }
    }
    traits.distinct_words = words.size();
  }
  return all;
}

bool NamesARole(const CsvRecord& record) {
  std::vector<std::string> names = record.cells;
  names.front() = std::string(WithoutCommentSign(names.front()));
  const Header header(std::move(names));
  return header.Guess(Role::kLabel) || header.Guess(Role::kScore);
}

// 0, 1, 2, ..., perhaps after an unnamed index: how pandas names columns by default.
bool CountsFromZero(std::span<const std::string> cells) {
  if (cells.front().empty()) cells = cells.subspan(1);
  for (size_t index = 0; index < cells.size(); ++index) {
    if (cells[index] != std::to_string(index)) return false;
  }
  return cells.size() > 1;
}

// Whether most of a record's cells come back further down. A header's words do not, except
// in a whole repeat of the header.
bool RecursAsData(const CsvStart& start, size_t index) {
  const std::vector<std::string>& cells = start.records[index].cells;
  std::vector<bool> recurs(cells.size());
  for (const CsvRecord& record : std::span(start.records).subspan(index + 1)) {
    if (record.cells.size() != cells.size() || record.cells == cells) continue;
    for (size_t field = 0; field < cells.size(); ++field) {
      if (!cells[field].empty() && record.cells[field] == cells[field]) recurs[field] = true;
    }
  }
  return 2 * static_cast<size_t>(std::count(recurs.begin(), recurs.end(), true)) > cells.size();
}

// The likeliest header among the records above `first_data`.
std::optional<size_t> BestHeader(const CsvStart& start, std::span<const RecordTraits> traits,
                                 size_t first_data) {
  const size_t least_filled = std::min<size_t>(2, start.usual_width);
  std::optional<size_t> best;
  std::tuple<bool, bool, bool, size_t, size_t> best_merit;
  size_t paragraph = 0;
  for (size_t index = 0; index < first_data; ++index) {
    const CsvRecord& record = start.records[index];
    paragraph += index > 0 && record.line > start.records[index - 1].end_line;
    const bool follows_index = record.cells.size() == 2 && record.cells.front().empty();
    if (traits[index].filled < least_filled && !follows_index) continue;
    const bool is_comment = WithoutCommentSign(record.cells.front()) != record.cells.front();
    const std::tuple merit(2 * traits[index].filled > traits[first_data].filled, NamesARole(record),
                           !is_comment, traits[index].distinct_words, paragraph);
    if (!best || merit > best_merit) std::tie(best, best_merit) = std::pair(index, merit);
  }
  return best;
}

}  // namespace

std::string_view WithoutCommentSign(std::string_view cell) {
  return cell.starts_with('#') && cell.size() > 1 ? Trim(cell.substr(1)) : cell;
}

absl::StatusOr<CsvTop> FindCsvTop(const CsvStart& start, const TableOptions& options) {
  const std::vector<CsvRecord>& records = start.records;
  if (options.skip_lines && options.has_header) return CsvTop{0, *options.has_header};
  const std::vector<RecordTraits> traits = TraitsOf(start, MissingValues(options.missing_values));
  const auto is_data = [&](size_t index) {
    const RecordTraits& record = traits[index];
    const bool is_full =
        records[index].cells.size() == start.usual_width && 2 * record.filled > start.usual_width;
    return record.numbers_in_place > 0 && record.words_out_of_place == 0 &&
           (is_full || record.distinct_words == 0);
  };
  size_t first_data = 0;
  while (first_data < records.size() && !is_data(first_data)) ++first_data;

  if (first_data == records.size() || options.has_header == false) {
    // There are no numbers to go by, or no header to find: only narrow titles are passed over.
    for (size_t index = 0; index < first_data && !options.skip_lines; ++index) {
      if (2 * traits[index].filled > start.usual_width) {
        return CsvTop{index, options.has_header.value_or(!RecursAsData(start, index))};
      }
    }
    const bool is_first = first_data == records.size() || options.skip_lines;
    return CsvTop{is_first ? 0 : first_data, options.has_header.value_or(true)};
  }
  if (options.skip_lines && first_data > 0) return CsvTop{0, true};
  if (const std::optional<size_t> header = BestHeader(start, traits, first_data)) {
    return CsvTop{*header, true};
  }
  const CsvRecord& first = records[first_data];
  // Such as: label,2023,2024
  const bool names_label =
      std::any_of(first.cells.begin(), first.cells.end(), [](const auto& cell) {
        const std::string name = FoldCase(cell);
        return name == "label" || name == "target" || name == "class";
      });
  if (options.has_header || names_label) return CsvTop{first_data, true};
  if (!CountsFromZero(first.cells)) return CsvTop{first_data, false};
  if (first.cells.size() > 3 || first.cells.front().empty()) return CsvTop{first_data, true};
  return InvalidArgument(
      "the first row, {}, may be data or the columns' numbers; say which with `header=false` or "
      "`header=true`",
      QuotedList(first.cells));
}

}  // namespace rankbound

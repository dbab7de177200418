#include "core/table/formats/libsvm_lines.h"

#include <algorithm>
#include <charconv>
#include <functional>
#include <optional>

#include "core/base/status.h"
#include "core/table/errors.h"
#include "core/table/formats/lines.h"
#include "core/table/read_context.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

std::string_view EatWord(std::string_view& line) {
  while (!line.empty() && IsBlank(line.front())) line.remove_prefix(1);
  const std::string_view word(line.begin(), std::find_if(line.begin(), line.end(), IsBlank));
  line.remove_prefix(word.size());
  return word;
}

std::string_view EatLineWithoutComment(std::string_view& text) {
  const std::string_view line = EatLine(text);
  return line.substr(0, line.find('#'));
}

std::optional<LibsvmEntry> ParseEntry(std::string_view word) {
  LibsvmEntry entry;
  const char* const end = word.data() + word.size();
  const auto [colon, error] = std::from_chars(word.data(), end, entry.feature);
  if (error != std::errc() || colon == end || *colon != ':') return std::nullopt;
  const std::string_view text(colon + 1, end);
  if (ParsePlainNumber(text, DecimalMark::kPoint, entry.value)) return entry;
  const std::optional<double> value = ParseNumber(text);
  if (!value && (text.empty() || !IsMissingMarker(text))) return std::nullopt;
  entry.value = value.value_or(NAN);
  return entry;
}

absl::Status ParseEntries(std::string_view line, std::vector<LibsvmEntry>& entries) {
  const size_t begin = entries.size();
  for (std::string_view word; !(word = EatWord(line)).empty();) {
    if (word.starts_with("qid:")) continue;
    const std::optional<LibsvmEntry> entry = ParseEntry(word);
    if (!entry) return InvalidArgument("{} is not of the form index:value", Quoted(word));
    entries.push_back(*entry);
  }
  const auto row = std::span(entries).subspan(begin);
  const auto is_earlier = [](const LibsvmEntry& a, const LibsvmEntry& b) {
    return a.feature < b.feature;
  };
  if (!std::is_sorted(row.begin(), row.end(), is_earlier))
    std::sort(row.begin(), row.end(), is_earlier);
  const auto twice = std::adjacent_find(row.begin(), row.end(), std::not_fn(is_earlier));
  if (twice == row.end()) return absl::OkStatus();
  return InvalidArgument("feature {} occurs twice in the row", twice->feature);
}

}  // namespace

LibsvmLines LibsvmLines::Parse(std::string_view text, const TableLimits& limits) {
  LibsvmLines lines;
  lines.entries.reserve(std::count(text.begin(), text.end(), ':'));
  for (; !text.empty(); ++lines.line_count) {
    std::string_view line = EatLineWithoutComment(text);
    const std::string_view label = EatWord(line);
    if (label.empty()) continue;
    const size_t begin = lines.entries.size();
    lines.status = std::ssize(label) > limits.max_cell_bytes ? CellTooLong(limits)
                                                             : ParseEntries(line, lines.entries);
    if (!lines.status.ok()) break;
    lines.rows.push_back({lines.line_count, std::string(label), begin, lines.entries.size()});
  }
  return lines;
}

bool StartsLikeLibsvm(std::string_view text) {
  for (int lines = 0; lines < 100 && !text.empty(); ++lines) {
    std::string_view line = EatLineWithoutComment(text);
    const std::string_view label = EatWord(line);
    if (label.empty()) continue;
    if (!ParseNumber(label)) return false;
    const std::string_view word = EatWord(line);
    if (!word.empty()) return word.starts_with("qid:") || ParseEntry(word);
  }
  return false;
}

}  // namespace rankbound

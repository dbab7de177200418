#include "core/table/formats/csv_records.h"

#include <map>
#include <utility>

#include "core/table/columns/profile.h"
#include "core/table/errors.h"
#include "core/table/formats/csv_scanner.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

constexpr size_t kLayoutRecords = 120;
constexpr size_t kLayoutCells = 200'000;

struct DelimiterTrial {
  CsvStart start;
  size_t even_records = 0;  // Those of the usual width.
  absl::Status status;

  double Evenness() const {
    if (start.usual_width <= 1) return 0;
    return static_cast<double>(even_records) / static_cast<double>(start.records.size());
  }
  bool SplitsEvenly() const { return Evenness() >= 0.5; }
  size_t CountNumbers() const {
    size_t numbers = 0;
    for (const CsvRecord& record : start.records) {
      numbers += std::count_if(record.cells.begin(), record.cells.end(), LooksLikeNumber);
    }
    return numbers;
  }
};

DelimiterTrial TryDelimiter(const TextSample& sample, char delimiter, const TableLimits& limits) {
  DelimiterTrial trial{.start = {.delimiter = delimiter}};
  std::vector<CsvRecord>& records = trial.start.records;
  std::map<size_t, size_t> records_by_width;
  CsvScanner scanner(sample.text, delimiter, sample.is_whole, limits);
  size_t cells = 0;
  for (size_t begin = 0; records.size() < kLayoutRecords && cells < kLayoutCells && scanner.Next();
       begin = scanner.bytes_read()) {
    if (AreAllBlank(scanner.cells())) continue;
    CsvRecord& record = records.emplace_back(
        CsvRecord{{}, begin, scanner.bytes_read(), scanner.line(), scanner.lines_read()});
    for (const std::string_view cell : scanner.cells())
      record.cells.emplace_back(Trim(ToUtf8(cell)));
    cells += record.cells.size();
    ++records_by_width[record.cells.size()];
  }
  trial.status = AtLine(sample.first_line + scanner.line(), scanner.status());
  // Lines of one cell are titles and comments, however many there are.
  for (const auto& [width, count] : records_by_width) {
    if (count < trial.even_records && (trial.start.usual_width > 1 || count < 2)) continue;
    trial.start.usual_width = width;
    trial.even_records = count;
  }
  return trial;
}

DelimiterTrial ChooseDelimiter(const TextSample& sample, const TableLimits& limits) {
  // Excel's way to name it.
  if (sample.text.starts_with("sep=") && sample.text.size() > 5 && IsLineEnd(sample.text[5]) &&
      !IsLineEnd(sample.text[4])) {
    return TryDelimiter(sample, sample.text[4], limits);
  }
  DelimiterTrial best = TryDelimiter(sample, ',', limits);
  const auto merit = [](const DelimiterTrial& trial) {
    return std::pair(trial.Evenness(), trial.CountNumbers());
  };
  // A tie goes against the comma, which may be a decimal one.
  for (const char delimiter : {'|', ';', '\t'}) {
    if (sample.text.find(delimiter) == std::string_view::npos) continue;
    DelimiterTrial trial = TryDelimiter(sample, delimiter, limits);
    const bool is_too_wide = trial.start.records.empty() && best.start.usual_width <= 1;
    if (is_too_wide || (trial.start.usual_width > 1 && merit(trial) >= merit(best))) {
      best = std::move(trial);
    }
  }
  if (best.SplitsEvenly() || !best.status.ok()) return best;
  DelimiterTrial spaces = TryDelimiter(sample, ' ', limits);
  return spaces.SplitsEvenly() && spaces.CountNumbers() > best.CountNumbers() ? spaces : best;
}

}  // namespace

bool AreAllBlank(std::span<const std::string_view> cells) {
  return std::all_of(cells.begin(), cells.end(),
                     [](std::string_view cell) { return Trim(cell).empty(); });
}

absl::StatusOr<CsvStart> ReadCsvStart(const TextSample& sample, std::optional<char> delimiter,
                                      const TableLimits& limits) {
  DelimiterTrial trial =
      delimiter ? TryDelimiter(sample, *delimiter, limits) : ChooseDelimiter(sample, limits);
  RB_RETURN_IF_ERROR(trial.status);
  if (trial.start.records.empty()) {
    return InvalidArgument("the table is empty: its first {} bytes hold no row",
                           sample.text.size());
  }
  return std::move(trial.start);
}

}  // namespace rankbound

#include "core/table/formats/libsvm_parser.h"

#include <charconv>
#include <cmath>
#include <deque>
#include <numeric>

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

struct LibsvmEntry {
  uint32_t feature = 0;
  double value = 0;
};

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

struct DenseRow {
  bool Number(size_t field, double& value) const {
    value = values[field];
    return field > 0;
  }
  std::string_view Text(size_t field) {
    if (field == 0) return label;
    return spelling = fmt::format("{}", values[field]);
  }

  std::string_view label;
  std::vector<double> values;  // By field.
  std::string spelling;
};

class LibsvmParser : public ByteSink {
 public:
  LibsvmParser(int64_t first_line, ReadContext& context)
      : context_(context), charge_(context.work, "the table's entries"), line_(first_line) {}

  absl::Status Write(std::string_view bytes) override {
    // An entry of four bytes becomes sixteen.
    RB_RETURN_IF_ERROR(charge_.Cover(entries_.size() * sizeof(LibsvmEntry) +
                                     rows_.size() * sizeof(Row) + labels_.bytes() +
                                     8 * (pending_.size() + bytes.size())));
    pending_ += bytes;
    if (std::none_of(bytes.begin(), bytes.end(), IsLineEnd)) return absl::OkStatus();
    const std::string_view lines = WholeLines(pending_);
    RB_RETURN_IF_ERROR(ParseLines(lines));
    pending_.erase(0, lines.size());
    return absl::OkStatus();
  }

  absl::Status Close() override {
    RB_RETURN_IF_ERROR(ParseLines(pending_));
    std::vector<uint32_t> features;
    for (const auto& [feature, unused] : places_) features.push_back(feature);
    std::sort(features.begin(), features.end());
    std::vector<std::string> names = {"label"};
    for (const uint32_t feature : features) {
      places_[feature] = names.size();
      names.push_back(std::to_string(feature));
    }
    TableSample sample{.fields = std::vector<size_t>(names.size()),
                       .profiles = std::vector(names.size(), ColumnProfile{.numbers = 1}),
                       .columns_come_from_rows = true};
    std::iota(sample.fields.begin(), sample.fields.end(), 0);
    sample.header = Header(std::move(names), Header::Kind::kSparse);
    context_.options.decimal = DecimalMark::kPoint;
    RB_RETURN_IF_ERROR(context_.builder.Start(sample, context_.options));
    return WriteDenseRows();
  }

 private:
  struct Row {
    int64_t line;
    uint32_t label;
    uint32_t entry_count;
  };

  absl::Status ParseLines(std::string_view text) {
    for (; !text.empty(); ++line_) {
      RB_RETURN_IF_ERROR(AtLine(line_, ParseLine(EatLineWithoutComment(text))));
    }
    return absl::OkStatus();
  }

  absl::Status ParseLine(std::string_view line) {
    const TableLimits& limits = context_.limits;
    const std::string_view label = EatWord(line);
    if (label.empty()) return absl::OkStatus();
    if (std::ssize(label) > limits.max_cell_bytes) return CellTooLong(limits);
    if (std::ssize(rows_) >= limits.max_rows) return TooManyRows(limits);
    Row& row = rows_.emplace_back(Row{line_, labels_.Intern(label), 0});
    for (std::string_view word; !(word = EatWord(line)).empty();) {
      if (word.starts_with("qid:")) continue;
      const std::optional<LibsvmEntry> entry = ParseEntry(word);
      if (!entry) return InvalidArgument("{} is not of the form index:value", Quoted(word));
      if (std::exchange(places_[entry->feature], rows_.size()) == rows_.size()) {
        return InvalidArgument("feature {} occurs twice in the row", entry->feature);
      }
      if (std::ssize(places_) >= limits.max_columns) return TooManyColumns(limits);
      entries_.push_back(*entry);
      ++row.entry_count;
    }
    return absl::OkStatus();
  }

  absl::Status WriteDenseRows() {
    constexpr size_t kCellsPerBlock = 1 << 18;
    const size_t width = places_.size() + 2;
    Block block(context_.builder.plan());
    DenseRow row;
    while (!rows_.empty()) {
      block.Reset();
      for (size_t written = 0; written < kCellsPerBlock && !rows_.empty(); rows_.pop_front()) {
        row.values.assign(width, 0);
        row.label = labels_.values()[rows_.front().label];
        for (uint32_t left = rows_.front().entry_count; left > 0; --left, entries_.pop_front()) {
          row.values[places_[entries_.front().feature]] = entries_.front().value;
        }
        if (!block.AddRow(row, rows_.front().line)) break;
        written += width + context_.builder.plan().columns.size();
      }
      RB_RETURN_IF_ERROR(context_.builder.Append({&block, 1}));
    }
    return absl::OkStatus();
  }

  ReadContext& context_;
  MemoryCharge charge_;
  int64_t line_;
  std::string pending_;
  Dictionary labels_;
  std::deque<Row> rows_;
  std::deque<LibsvmEntry> entries_;
  // By feature: the last row that had it while parsing, and its field afterwards.
  absl::flat_hash_map<uint32_t, size_t> places_;
};

}  // namespace

bool LooksLikeLibsvm(std::string_view text) {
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

ByteSinkPtr MakeLibsvmParser(const TextSample& sample, ReadContext& context) {
  return std::make_unique<LibsvmParser>(sample.first_line, context);
}

}  // namespace rankbound

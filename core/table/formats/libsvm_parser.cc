#include "core/table/formats/text_format.h"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/table/errors.h"
#include "core/table/formats/libsvm_lines.h"
#include "core/table/formats/lines.h"
#include "core/table/memory_charge.h"
#include "core/table/read_context.h"

namespace rankbound {
namespace {

// A row as a Block reads it. Field 0 is the label, and `value_of` gives any other.
template <typename ValueOf>
struct LibsvmRow {
  bool Number(size_t field, double& value) const {
    if (field > 0) value = value_of(field);
    return field > 0;
  }
  std::string_view Text(size_t field) {
    if (field == 0) return label;
    return spelling = fmt::format("{}", value_of(field));
  }

  std::string_view label;
  ValueOf value_of;
  std::string spelling;
};

// The header lists the features that occur, so rows are held back until the file ends. A table that
// is kept sparse, or has too many features, has only the label in its header, and is passed on as
// it comes.
class LibsvmParser : public ByteSink {
 public:
  LibsvmParser(int64_t first_line, ReadContext& context)
      : context_(context), charge_(context.work, "the table's entries"), line_(first_line) {}

  absl::Status Write(std::string_view bytes) override {
    // A line of two bytes becomes a row of 56.
    RB_RETURN_IF_ERROR(charge_.Cover(held_bytes_ + 2 * pending_.size() + 32 * bytes.size()));
    pending_ += bytes;
    if (std::none_of(bytes.begin(), bytes.end(), IsLineEnd)) return absl::OkStatus();
    const std::string_view lines = WholeLines(pending_);
    RB_RETURN_IF_ERROR(ParseLines(lines));
    pending_.erase(0, lines.size());
    return absl::OkStatus();
  }

  absl::Status Close() override {
    RB_RETURN_IF_ERROR(ParseLines(pending_));
    if (is_streaming_) return absl::OkStatus();
    std::vector<uint32_t> features;
    for (const auto& [feature, unused] : fields_) features.push_back(feature);
    std::sort(features.begin(), features.end());
    std::vector<std::string> names = {"label"};
    for (const uint32_t feature : features) {
      fields_[feature] = names.size();
      names.push_back(std::to_string(feature));
    }
    RB_RETURN_IF_ERROR(Start(std::move(names)));
    return WriteHeldRows();
  }

 private:
  absl::Status Start(std::vector<std::string> names) {
    TableSample sample{.fields = std::vector<size_t>(names.size()),
                       .profiles = std::vector(names.size(), ColumnProfile{.numbers = 1}),
                       .columns_come_from_rows = true,
                       .has_every_number = is_streaming_};
    std::iota(sample.fields.begin(), sample.fields.end(), 0);
    sample.header = Header(std::move(names), Header::Kind::kSparse);
    context_.options.decimal = DecimalMark::kPoint;
    return context_.builder.Start(sample, context_.options);
  }

  // A caller that wants no column, such as an upload, need not mind how many there are.
  absl::Status StartStreaming() {
    is_streaming_ = true;
    absl::Status status = Start({"label"});
    if (context_.options.keeps_sparse || (status.ok() && context_.builder.plan().columns.empty()))
      return status;
    return AtLine(line_over_limit_, TooManyColumns(context_.limits));
  }

  absl::Status ParseLines(std::string_view text) {
    constexpr size_t kPieceBytes = 128 << 10;
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
      std::string_view rest = text.substr(std::min(kPieceBytes, text.size()));
      EatLine(rest);
      pieces.push_back(text.substr(0, text.size() - rest.size()));
      text = rest;
    }
    std::vector<LibsvmLines> parsed(pieces.size());
    ParallelFor(pieces.size(), [&](size_t index) {
      parsed[index] = LibsvmLines::Parse(pieces[index], context_.limits);
    });
    for (LibsvmLines& lines : parsed) RB_RETURN_IF_ERROR(Hold(std::move(lines)));
    if (!is_streaming_ && (context_.options.keeps_sparse || line_over_limit_ > 0))
      RB_RETURN_IF_ERROR(StartStreaming());
    return is_streaming_ ? WriteHeldRows() : absl::OkStatus();
  }

  absl::Status Hold(LibsvmLines lines) {
    const TableLimits& limits = context_.limits;
    for (LibsvmLines::Row& row : lines.rows) {
      row.line += line_;
      if (++row_count_ > limits.max_rows) return AtLine(row.line, TooManyRows(limits));
      if (context_.options.keeps_sparse || line_over_limit_ > 0) continue;
      for (const LibsvmEntry& entry : lines.EntriesOf(row)) fields_.try_emplace(entry.feature);
      if (std::ssize(fields_) >= limits.max_columns) line_over_limit_ = row.line;
    }
    line_ += lines.line_count;
    RB_RETURN_IF_ERROR(AtLine(line_, lines.status));
    held_bytes_ += lines.bytes();
    held_.push_back(std::move(lines));
    return absl::OkStatus();
  }

  bool AddDenseRow(const LibsvmLines::Row& row, std::span<const LibsvmEntry> entries,
                   Block& block) {
    // One more field stands for the features that no row has.
    values_.assign(fields_.size() + 2, 0);
    for (const LibsvmEntry& entry : entries) values_[fields_[entry.feature]] = entry.value;
    const auto value_of = [this](size_t field) { return values_[field]; };
    return block.AddRow(LibsvmRow<decltype(value_of)>{row.label, value_of}, row.line);
  }

  bool AddStreamedRow(const LibsvmLines::Row& row, std::span<const LibsvmEntry> entries,
                      Block& block) {
    const auto value_of = [entries](size_t field) {
      const auto found = std::partition_point(
          entries.begin(), entries.end(),
          [field](const LibsvmEntry& entry) { return entry.feature < field - 1; });
      return found != entries.end() && found->feature == field - 1 ? found->value : 0;
    };
    const size_t rows_before = block.rows();
    if (!block.AddRow(LibsvmRow<decltype(value_of)>{row.label, value_of}, row.line)) return false;
    if (!context_.options.keeps_sparse || block.rows() == rows_before) return true;
    cells_.clear();
    for (const auto& [feature, value] : entries) {
      if (!context_.builder.plan().missing.Includes(value))
        AppendSparseCell(feature, value, cells_);
    }
    context_.builder.sparse_rows().Add(cells_);
    return true;
  }

  absl::Status WriteHeldRows() {
    constexpr size_t kCellsPerBlock = 1 << 18;
    const size_t rows_per_block = 1 + kCellsPerBlock / (1 + context_.builder.plan().columns.size());
    Block block(context_.builder.plan());
    for (; !held_.empty(); held_.pop_front()) {
      for (const LibsvmLines::Row& row : held_.front().rows) {
        const std::span<const LibsvmEntry> entries = held_.front().EntriesOf(row);
        const bool added =
            is_streaming_ ? AddStreamedRow(row, entries, block) : AddDenseRow(row, entries, block);
        if (added && block.rows() < rows_per_block) continue;
        RB_RETURN_IF_ERROR(context_.builder.Append({&block, 1}));
        block.Reset();
      }
    }
    held_bytes_ = 0;
    return context_.builder.Append({&block, 1});
  }

  ReadContext& context_;
  MemoryCharge charge_;
  int64_t line_;
  int64_t row_count_ = 0;
  int64_t line_over_limit_ = 0;
  bool is_streaming_ = false;
  std::string pending_;
  std::deque<LibsvmLines> held_;
  size_t held_bytes_ = 0;
  absl::flat_hash_map<uint32_t, size_t> fields_;  // By feature. They are numbered at the end.
  std::vector<double> values_;
  std::vector<SparseEntry> cells_;
};

}  // namespace

bool LooksLikeLibsvm(std::string_view text) { return StartsLikeLibsvm(text); }

ByteSinkPtr MakeLibsvmParser(const TextSample& sample, ReadContext& context) {
  return std::make_unique<LibsvmParser>(sample.first_line, context);
}

}  // namespace rankbound

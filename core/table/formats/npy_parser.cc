#include "core/table/formats/npy_parser.h"

#include <charconv>
#include <cstring>

#include "core/base/parallel.h"
#include "core/table/formats/npy_header.h"
#include "core/table/formats/text_format.h"
#include "core/table/text.h"
#include "core/table/typed/narrow_floats.h"
#include "core/table/typed/typed_column.h"

namespace rankbound {
namespace {

class NpyRow {
 public:
  // The float32 cells of the fields that are marked in `as_printed` are read as they print.
  NpyRow(const NpyLayout& layout, const std::vector<uint8_t>& as_printed)
      : layout_(layout), as_printed_(as_printed) {}

  NpyRow& At(const char* bytes) {
    bytes_ = bytes;
    return *this;
  }

  bool Number(size_t field, double& value) const {
    if (as_printed_[field] != 0) {
      value = SingleAsPrinted(LoadUnaligned<float>(bytes_ + layout_.fields[field].offset));
      return true;
    }
    return Visit(field, [&](auto number) { value = static_cast<double>(number); });
  }

  // Valid until the next call. NaN is empty, so that it is missing even among ids.
  std::string_view Text(size_t field) {
    char* end = digits_;
    const auto spell = [&](auto number) {
      if (!std::isnan(number)) end = std::to_chars(digits_, std::end(digits_), number).ptr;
    };
    if (Visit(field, spell)) return {digits_, end};
    const auto& [kind, size, offset, other_type] = layout_.fields[field];
    const char* const start = bytes_ + offset;
    if (kind == 'V') return {};
    if (kind == 'S') return {start, strnlen(start, size)};
    text_.clear();
    for (size_t at = 0; at < size && LoadUnaligned<uint32_t>(start + at) != 0; at += 4) {
      AppendUtf8(LoadUnaligned<uint32_t>(start + at), text_);
    }
    return text_;
  }

 private:
  // False for text.
  template <typename Use>
  bool Visit(size_t field, const Use& use) const {
    const auto& [kind, size, offset, other_type] = layout_.fields[field];
    if (kind == 'S' || kind == 'U' || kind == 'V') return false;
    const char* const at = bytes_ + offset;
    if (kind == 'f') {
      size == 8 ? use(LoadUnaligned<double>(at)) : use(LoadUnaligned<float>(at));
      return true;
    }
    const uint64_t bits = size == 1   ? LoadUnaligned<uint8_t>(at)
                          : size == 2 ? LoadUnaligned<uint16_t>(at)
                          : size == 4 ? LoadUnaligned<uint32_t>(at)
                                      : LoadUnaligned<uint64_t>(at);
    const size_t unused = 64 - 8 * size;
    kind == 'i' ? use(static_cast<int64_t>(bits << unused) >> unused) : use(bits);
    return true;
  }

  const NpyLayout& layout_;
  const std::vector<uint8_t>& as_printed_;
  const char* bytes_ = nullptr;
  char digits_[32];
  std::string text_;
};

void PutInRows(const NpyLayout& layout, std::string& matrix) {
  const std::string by_column = matrix;
  for (const NpyField& field : layout.fields) {
    const char* const column = &by_column[field.offset * layout.rows];
    for (size_t row = 0; row < layout.rows; ++row) {
      std::memcpy(&matrix[row * layout.row_bytes + field.offset], column + row * field.size,
                  field.size);
    }
  }
}

class NpyParser : public ByteSink {
 public:
  explicit NpyParser(ReadContext& context)
      : context_(context), charge_(context.work, "parsing the table") {}

  absl::Status Write(std::string_view bytes) override {
    RB_RETURN_IF_ERROR(charge_.Cover(4 * (pending_.size() + bytes.size())));
    pending_ += bytes;
    if (!layout_) RB_RETURN_IF_ERROR(ReadHeader());
    if (!layout_) return absl::OkStatus();
    const size_t rows = pending_.size() / layout_->row_bytes;
    const uint64_t rows_left = layout_->rows - rows_read_;
    if (rows >= rows_left && pending_.size() > rows_left * layout_->row_bytes) {
      return InvalidArgument("the npy file has more bytes than its {} rows", layout_->rows);
    }
    if (layout_->is_by_column && rows < rows_left) return absl::OkStatus();
    if (layout_->is_by_column && rows > 0) PutInRows(*layout_, pending_);
    const size_t batch = 1 + kBatchBytes / layout_->row_bytes;
    if (rows == 0 || rows < std::min<uint64_t>(batch, rows_left)) return absl::OkStatus();
    if (rows_read_ == 0) RB_RETURN_IF_ERROR(Start(std::min({rows, batch, kProfiledRows})));
    return ParseRows(rows);
  }

  absl::Status Close() override {
    if (layout_ && rows_read_ == layout_->rows) return absl::OkStatus();
    return InvalidArgument("the npy file is cut short");
  }

 private:
  static constexpr size_t kBatchBytes = 768 << 10;
  static constexpr size_t kPieceCells = 16 << 10;
  static constexpr size_t kPieces = 16;

  absl::Status ReadHeader() {
    constexpr size_t kLongestHeader = 16 << 20;
    if (pending_.size() < 12) return absl::OkStatus();
    // Later versions have a longer count of bytes.
    const size_t start = pending_[6] == 1 ? 10 : 12;
    const size_t size =
        start == 10 ? LoadUnaligned<uint16_t>(&pending_[8]) : LoadUnaligned<uint32_t>(&pending_[8]);
    if (size > kLongestHeader) return InvalidArgument("the npy file's header is damaged");
    if (pending_.size() < start + size) return absl::OkStatus();
    RB_ASSIGN_OR_RETURN(layout_,
                        ParseNpyHeader(ToUtf8(pending_.substr(start, size)), context_.limits));
    pending_.erase(0, start + size);
    return absl::OkStatus();
  }

  absl::Status Start(size_t rows) {
    const MissingValues missing(context_.options.missing_values);
    TableSample sample;
    std::vector<std::string> names = layout_->names;
    as_printed_.resize(layout_->fields.size());
    NpyRow row(*layout_, as_printed_);
    for (size_t field = 0; field < layout_->fields.size(); ++field) {
      if (layout_->names.empty()) names.push_back(std::to_string(field + 1));
      sample.fields.push_back(field);
      ColumnProfile& profile = sample.profiles.emplace_back();
      double unused = 0;
      profile.numbers = row.At(pending_.data()).Number(field, unused);
      for (size_t index = profile.numbers > 0 ? rows : 0; index < rows; ++index) {
        profile.Add(row.At(&pending_[index * layout_->row_bytes]).Text(field), missing);
      }
    }
    sample.header = Header(std::move(names), layout_->names.empty() ? Header::Kind::kPositional
                                                                    : Header::Kind::kNamed);
    RB_RETURN_IF_ERROR(context_.builder.Start(sample, context_.options));
    for (const ColumnPlan& column : context_.builder.plan().columns) {
      const NpyField& field = layout_->fields[column.field];
      // Only scores, since stored certificates rest on the exact values of the other columns.
      if (column.as_printed && column.takes_grades && field.kind == 'f' && field.size == 4)
        as_printed_[column.field] = 1;
      if (field.kind != 'V' || column.as == ReadAs::kHash) continue;
      return InvalidArgument("in column {}, {}", Quoted(column.name),
                             std::string(UnreadableNpyType(field.other_type).message()));
    }
    return absl::OkStatus();
  }

  absl::Status ParseRows(size_t rows) {
    const size_t grain = 64 + kPieceCells / (1 + context_.builder.plan().columns.size());
    for (size_t done = 0; done < rows;) {
      const size_t round = std::min(rows - done, grain * kPieces);
      const size_t pieces = (round + grain - 1) / grain;
      while (blocks_.size() < pieces) blocks_.emplace_back(context_.builder.plan());
      ParallelRanges(round, grain, [&](size_t begin, size_t end) {
        Block& block = blocks_[begin / grain];
        block.Reset();
        NpyRow row(*layout_, as_printed_);
        for (size_t index = done + begin; index < done + end; ++index) {
          const auto line = static_cast<int64_t>(rows_read_ + index + 1);
          if (!block.AddRow(row.At(&pending_[index * layout_->row_bytes]), line)) return;
        }
      });
      RB_RETURN_IF_ERROR(context_.builder.Append(std::span(blocks_).first(pieces)));
      done += round;
    }
    rows_read_ += rows;
    pending_.erase(0, rows * layout_->row_bytes);
    return absl::OkStatus();
  }

  ReadContext& context_;
  MemoryCharge charge_;
  std::optional<NpyLayout> layout_;
  std::vector<uint8_t> as_printed_;
  std::string pending_;
  uint64_t rows_read_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace

ByteSinkPtr MakeNpyParser(ReadContext& context) { return std::make_unique<NpyParser>(context); }

}  // namespace rankbound

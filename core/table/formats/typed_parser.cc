#include "core/table/formats/typed_parser.h"

#include <algorithm>
#include <utility>

#include "core/base/parallel.h"
#include "core/table/bytes/signature.h"
#include "core/table/errors.h"
#include "core/table/typed/typed_rows.h"

namespace rankbound {
namespace {

absl::Status DamagedTypedTable() {
  return InvalidArgument("the table of typed columns is damaged or cut short");
}

// Reads the parts of a header or a batch. Past the end it gives zeros, and is no longer whole.
class FrameCursor {
 public:
  explicit FrameCursor(std::string_view bytes) : bytes_(bytes) {}

  bool is_whole() const { return is_whole_; }
  bool is_at_end() const { return is_whole_ && bytes_.empty(); }

  std::string_view Take(uint64_t size) {
    is_whole_ &= size <= bytes_.size();
    const std::string_view taken = bytes_.substr(0, is_whole_ ? size : 0);
    bytes_.remove_prefix(taken.size());
    return taken;
  }
  template <typename T>
  T Number() {
    const std::string_view bytes = Take(sizeof(T));
    return is_whole_ ? LoadUnaligned<T>(bytes.data()) : 0;
  }
  std::string_view Text() { return Take(Number<uint32_t>()); }

  void TakeArray(TypedColumn& column) {
    column.size = Number<uint64_t>();
    const uint64_t sizes[] = {Number<uint64_t>(), Number<uint64_t>(), Number<uint64_t>()};
    column.validity = Take(sizes[0]);
    column.values = Take(sizes[1]);
    column.data.assign(1, Take(sizes[2]));
    if (column.is_coded) return;
    for (TypedColumn& child : column.children) TakeArray(child);
  }

 private:
  std::string_view bytes_;
  bool is_whole_ = true;
};

class TypedParser : public ByteSink {
 public:
  explicit TypedParser(ReadContext& context)
      : context_(context), charge_(context.work, "parsing the table") {}

  absl::Status Write(std::string_view bytes) override {
    const size_t skipped = std::min(bytes.size(), bytes_to_skip_);
    bytes_to_skip_ -= skipped;
    bytes.remove_prefix(skipped);
    while (!bytes.empty()) {
      if (has_ended_) return DamagedTypedTable();
      // A frame that arrives whole is read where it lies.
      if (const size_t size = FrameSize(bytes); pending_.empty() && size <= bytes.size()) {
        RB_RETURN_IF_ERROR(ReadFrame(bytes.substr(0, size)));
        bytes.remove_prefix(size);
        continue;
      }
      const size_t taken = std::min(bytes.size(), FrameSize(pending_) - pending_.size());
      RB_RETURN_IF_ERROR(Charge(2 * (pending_.size() + taken)));
      pending_ += bytes.substr(0, taken);
      bytes.remove_prefix(taken);
      if (pending_.size() < FrameSize(pending_)) continue;
      RB_RETURN_IF_ERROR(ReadFrame(pending_));
      pending_.clear();
    }
    return absl::OkStatus();
  }

  absl::Status Close() override { return has_ended_ ? absl::OkStatus() : DamagedTypedTable(); }

 private:
  static constexpr size_t kPieceCells = 32 << 10;
  static constexpr size_t kPieces = 16;

  // The columns that one field of the header stands for.
  struct Field {
    size_t first = 0;
    size_t width = 0;  // Of a matrix.
    bool has_cells = true;
  };

  // As far as `start` shows it.
  static size_t FrameSize(std::string_view start) {
    if (start.size() < sizeof(uint64_t)) return sizeof(uint64_t);
    return sizeof(uint64_t) + std::min(LoadUnaligned<uint64_t>(start.data()), uint64_t{1} << 60);
  }

  absl::Status Charge(size_t more) { return charge_.Cover(held_bytes_ + more); }

  absl::Status ReadFrame(std::string_view frame) {
    frame.remove_prefix(sizeof(uint64_t));
    if (header_.empty()) return ReadHeader(frame);
    has_ended_ = frame.empty();
    return has_ended_ ? absl::OkStatus() : ReadBatch(frame);
  }

  absl::Status ReadField(FrameCursor& cursor, int depth, TypedColumn& column, Field& field) {
    constexpr int kDeepest = 8;
    held_bytes_ += 2 * sizeof(TypedColumn);
    RB_RETURN_IF_ERROR(Charge(0));
    column.name = cursor.Text();
    const std::string_view format = cursor.Text();
    column.type = CellType::Of(format);
    column.stride = column.type.width;
    const auto flags = cursor.Number<uint32_t>();
    column.is_coded = (flags & 1) != 0;
    column.is_ordered = (flags & 2) != 0;
    column.is_category = (flags & 4) != 0;
    field.width = cursor.Number<uint32_t>();
    field.has_cells = !format.starts_with('!');
    const auto children = cursor.Number<uint32_t>();
    if (!cursor.is_whole() || depth > kDeepest || (column.is_coded && children != 1) ||
        (field.width > 0 && (children > 0 || column.type.layout != CellType::Layout::kFixed)))
      return DamagedTypedTable();
    for (Field of_child; column.children.size() < children;)
      RB_RETURN_IF_ERROR(ReadField(cursor, depth + 1, column.children.emplace_back(), of_child));
    if (column.is_coded) cursor.TakeArray(column.children[0]);
    return absl::OkStatus();
  }

  absl::Status ReadHeader(std::string_view frame) {
    // The dictionaries stay in it, and the names are copied out.
    held_bytes_ = 2 * frame.size();
    RB_RETURN_IF_ERROR(Charge(pending_.capacity()));
    header_ = frame;
    FrameCursor cursor(header_);
    for (const auto count = cursor.Number<uint32_t>(); fields_.size() < count;) {
      Field& field = fields_.emplace_back(Field{columns_.size()});
      TypedColumn column;
      RB_RETURN_IF_ERROR(ReadField(cursor, 0, column, field));
      if (std::cmp_greater(field.first + std::max<size_t>(1, field.width),
                           context_.limits.max_columns))
        return TooManyColumns(context_.limits);
      if (field.width == 0) {
        columns_.push_back(std::move(column));
        continue;
      }
      const std::optional<uint32_t> first = NumberOfColumn(column.name);
      if (!first || !column.type.is_number()) return DamagedTypedTable();
      column.stride *= field.width;
      for (size_t place = 0; place < field.width; ++place) {
        column.name = std::to_string(*first + place);
        columns_.push_back(column);
      }
    }
    if (!cursor.is_at_end()) return DamagedTypedTable();
    RB_ASSIGN_OR_RETURN(used_, StartTypedTable(columns_, context_));
    return absl::OkStatus();
  }

  void SpreadMatrix(const Field& field) {
    const TypedColumn& first = columns_[field.first];
    for (size_t place = 1; place < field.width; ++place) {
      TypedColumn& column = columns_[field.first + place];
      column.size = first.size;
      column.values = first.values.substr(std::min(first.values.size(), place * first.type.width));
    }
  }

  absl::Status ReadBatch(std::string_view frame) {
    FrameCursor cursor(frame);
    const auto rows = cursor.Number<uint64_t>();
    if (std::cmp_greater(rows, context_.limits.max_rows - rows_read_))
      return TooManyRows(context_.limits);
    for (const Field& field : fields_) {
      columns_[field.first].size = rows;
      if (field.has_cells) cursor.TakeArray(columns_[field.first]);
      SpreadMatrix(field);
    }
    const auto is_whole = [&](size_t field) {
      return columns_[field].size == rows && columns_[field].IsWhole();
    };
    if (!cursor.is_at_end() || !std::ranges::all_of(used_, is_whole)) return DamagedTypedTable();
    if (rows_read_ == 0 && rows > 0) JudgeFirstRows(columns_, context_);
    return AddRows(rows);
  }

  absl::Status AddRows(size_t rows) {
    const size_t width = 1 + context_.builder.plan().columns.size();
    const size_t grain = 64 + kPieceCells / width;
    for (size_t done = 0; done < rows; done += grain * kPieces) {
      const size_t round = std::min(rows - done, grain * kPieces);
      const size_t pieces = (round + grain - 1) / grain;
      RB_RETURN_IF_ERROR(Charge(pending_.capacity() + width * (2 * sizeof(double) * round +
                                                               pieces * sizeof(Block::Cells))));
      while (blocks_.size() < pieces) blocks_.emplace_back(context_.builder.plan());
      ParallelRanges(round, grain, [&](size_t begin, size_t end) {
        Block& block = blocks_[begin / grain];
        block.Reset();
        AddTypedRows(columns_, done + begin, done + end,
                     rows_read_ + static_cast<int64_t>(begin) + 1, context_.limits, block);
      });
      RB_RETURN_IF_ERROR(context_.builder.Append(std::span(blocks_).first(pieces)));
      rows_read_ += static_cast<int64_t>(round);
    }
    return absl::OkStatus();
  }

  ReadContext& context_;
  MemoryCharge charge_;
  size_t held_bytes_ = 0;
  size_t bytes_to_skip_ = kTypedSignature.size();
  std::string pending_;  // The start of a frame.
  std::string header_;
  std::vector<Field> fields_;
  std::vector<TypedColumn> columns_;
  std::vector<size_t> used_;
  std::vector<Block> blocks_;
  int64_t rows_read_ = 0;
  bool has_ended_ = false;
};

}  // namespace

ByteSinkPtr MakeTypedParser(ReadContext& context) { return std::make_unique<TypedParser>(context); }

}  // namespace rankbound

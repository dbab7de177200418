#include "core/table/formats/text_format.h"

#include "core/base/parallel.h"
#include "core/table/formats/csv_layout.h"
#include "core/table/formats/csv_records.h"
#include "core/table/formats/csv_scanner.h"
#include "core/table/read_context.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

constexpr size_t kCsvPieceBytes = 64 << 10;
constexpr size_t kCsvBatchBytes = 768 << 10;
// A footer is looked for in this many bytes at the end of the text.
constexpr size_t kFooterBytes = 4096;

bool IsTotalsRow(std::string_view line, std::string_view lines_above, const CsvLayout& layout) {
  const TableLimits limits;
  CsvScanner scanner(line, layout.delimiter, /*is_last=*/true, limits);
  if (!scanner.Next()) return false;
  const std::string word = FoldCase(Trim(scanner.cells().front()));
  if (word != "total" && word != "totals" && word != "total:" && word != "grand total" &&
      word != "sum") {
    return false;
  }
  // It may be a category like any other.
  return FoldCase(ToUtf8(lines_above)).find(word) == std::string::npos;
}

// The text without a last line that is no data: the fence of a code block, a database shell's
// count of rows or, with a warning, a spreadsheet's row of totals.
std::string_view WithoutFooter(std::string_view text, const CsvLayout& layout,
                               TableBuilder& builder) {
  std::string_view tail = text.substr(text.size() - std::min(text.size(), kFooterBytes));
  const std::string filler = {'\r', '\n', ' ', '\x1A', layout.delimiter};
  tail = tail.substr(0, tail.find_last_not_of(filler) + 1);
  const size_t line_start = tail.find_last_of("\r\n") + 1;
  if (line_start == 0) return text;
  const std::string_view line = tail.substr(line_start);
  const std::string_view rest(text.data(), line.data());

  if (line == "```" || (line.starts_with('(') && line.ends_with(" rows)") && layout.width > 1 &&
                        line.find(layout.delimiter) == std::string_view::npos)) {
    return rest;
  }
  if (IsTotalsRow(line, tail.substr(0, line_start), layout)) {
    builder.Warn(fmt::format("The last row, {}, is skipped as a row of totals.", Quoted(line)));
    return rest;
  }
  // DOS ends a file with this character.
  if (text.ends_with('\x1A')) text.remove_suffix(1);
  return text;
}

// Text is parsed in batches, each cut at line ends into pieces for the threads. A cut that turns
// out to lie inside quotes leaves its piece unfinished, and the rest of the batch is parsed again
// in one piece.
class CsvParser : public ByteSink {
 public:
  CsvParser(CsvLayout layout, ReadContext& context)
      : layout_(std::move(layout)),
        context_(context),
        charge_(context.work, "parsing the table"),
        bytes_to_skip_(layout_.data_offset),
        line_(layout_.data_line) {}

  absl::Status Write(std::string_view bytes) override {
    const size_t skipped = std::min(bytes.size(), bytes_to_skip_);
    bytes_to_skip_ -= skipped;
    RB_RETURN_IF_ERROR(Charge(pending_.size() + bytes.size()));
    pending_ += bytes.substr(skipped);
    if (pending_.size() < parse_at_) return absl::OkStatus();

    std::string_view text(pending_.data(), pending_.size() - kFooterBytes);
    if (text.ends_with('\r')) text.remove_suffix(1);
    RB_ASSIGN_OR_RETURN(const size_t read, ParseBatch(text, /*is_last=*/false));
    pending_.erase(0, read);
    // Doubling keeps a very long record from being scanned over and over.
    parse_at_ = std::max(2 * pending_.size(), kCsvBatchBytes * ((ThreadCount() + 3) / 4));
    return absl::OkStatus();
  }

  absl::Status Close() override {
    // Empty lines at the end are no rows, even of a single column.
    std::string_view text = WithoutFooter(pending_, layout_, context_.builder);
    text = text.substr(0, text.find_last_not_of("\r\n") + 1);
    return ParseBatch(text, /*is_last=*/true).status();
  }

 private:
  struct Piece {
    std::string_view text;
    size_t bytes_read = 0;
    int64_t lines_read = 0;
  };

  // A cell of two bytes becomes eight, in a vector that may be half empty.
  absl::Status Charge(size_t text_bytes) {
    const size_t copies = 1 + context_.builder.plan().columns.size() / (layout_.width + 1);
    return charge_.Cover(text_bytes * (2 + 8 * copies));
  }

  std::vector<Piece> Cut(std::string_view text) const {
    // Each piece pays a little for every column.
    const size_t size = kCsvPieceBytes + 256 * context_.builder.plan().columns.size();
    std::vector<Piece> pieces;
    if (text.size() >= 4 * size) {
      while (text.size() > size + size / 2) {
        std::string_view rest = text.substr(size);
        EatLine(rest);
        if (rest.empty()) break;
        pieces.push_back({text.substr(0, text.size() - rest.size())});
        text = rest;
      }
    }
    pieces.push_back({text});
    return pieces;
  }

  // Returns how many bytes were whole records.
  absl::StatusOr<size_t> ParseBatch(std::string_view text, bool is_last) {
    std::vector<Piece> pieces = Cut(text);
    while (blocks_.size() < pieces.size()) blocks_.emplace_back(context_.builder.plan());
    ParallelFor(pieces.size(), [&](size_t index) {
      ParsePiece(pieces[index], is_last && index + 1 == pieces.size(), blocks_[index]);
    });

    size_t read = 0;
    size_t used = 0;
    for (bool goes_on = true; goes_on && used < pieces.size(); ++used) {
      Piece& piece = pieces[used];
      Block& block = blocks_[used];
      goes_on = piece.bytes_read == piece.text.size();
      if (!goes_on && block.status().ok() && used + 1 < pieces.size()) {
        piece.text = text.substr(read);
        ParsePiece(piece, is_last, block);
      }
      block.first_line = line_;
      line_ += piece.lines_read;
      read += piece.bytes_read;
    }
    RB_RETURN_IF_ERROR(context_.builder.Append(std::span(blocks_).first(used)));
    return read;
  }

  void ParsePiece(Piece& piece, bool is_last, Block& block) const {
    block.Reset();
    CsvScanner scanner(piece.text, layout_.delimiter, is_last, context_.limits);
    for (bool is_well = true; is_well && scanner.Next();) {
      const std::span<const std::string_view> cells = scanner.cells();
      const bool is_usual = cells.size() == layout_.width && !cells[0].empty() &&
                            static_cast<signed char>(cells[0][0]) > ' ';
      if (MayBeHeader(cells) && layout_.IsHeader(cells)) {
        block.repeated_header = block.repeated_header.value_or(scanner.line());
      } else if (is_usual || HasRightWidth(cells, scanner.line(), block)) {
        is_well = block.AddRow(cells, scanner.line());
      } else {
        is_well = block.status().ok();
      }
    }
    if (!scanner.status().ok()) block.Fail(scanner.line(), scanner.status());
    piece.bytes_read = scanner.bytes_read();
    piece.lines_read = scanner.lines_read();
  }

  // A quick test, by the last cell.
  bool MayBeHeader(std::span<const std::string_view> cells) const {
    if (cells.size() != layout_.header_cells.size()) return false;
    const std::string_view cell = cells.back();
    const std::string& name = layout_.header_cells.back();
    return cell.empty()
               ? name.empty()
               : !name.empty() && (cell[0] == name[0] || static_cast<signed char>(cell[0]) <= ' ');
  }

  // False if the record is blank, dropped or refused, or has been added with its end filled in.
  bool HasRightWidth(std::span<const std::string_view> cells, int64_t line, Block& block) const {
    if (AreAllBlank(context_.is_sheet ? cells.first(std::min(cells.size(), layout_.width))
                                      : cells)) {
      return context_.options.keeps_blank_rows && cells.size() >= layout_.width;
    }
    const bool is_short = cells.size() < layout_.width;
    if (!is_short && (context_.is_sheet || AreAllBlank(cells.subspan(layout_.width)))) return true;
    if (is_short && context_.options.drop_missing && context_.options.keeps_blank_rows) {
      std::vector<std::string_view> whole(cells.begin(), cells.end());
      whole.resize(layout_.width);
      block.AddRow(std::span<const std::string_view>(whole), line);
      return false;
    }
    if (is_short && context_.options.drop_missing) {
      block.CountDroppedRow();
      return false;
    }
    return block.Fail(
        line, InvalidArgument(
                  "the row that starts with {} has {} cell{}, but the table has {} columns; {}",
                  Quoted(cells[0]), cells.size(), cells.size() == 1 ? "" : "s", layout_.width,
                  is_short ? "complete it, or use `drop_missing=true` to leave such rows out"
                           : fmt::format("put cells that hold a {} in quotes, or check `delimiter`",
                                         Quoted({&layout_.delimiter, 1}))));
  }

  const CsvLayout layout_;
  ReadContext& context_;
  MemoryCharge charge_;
  size_t bytes_to_skip_;
  int64_t line_;  // Of the first pending byte.
  std::string pending_;
  size_t parse_at_ = kCsvBatchBytes;
  std::vector<Block> blocks_;
};

}  // namespace

absl::StatusOr<ByteSinkPtr> MakeCsvParser(const TextSample& sample, ReadContext& context) {
  RB_ASSIGN_OR_RETURN(CsvLayout layout, FindCsvLayout(sample, context));
  RB_RETURN_IF_ERROR(context.builder.Start(layout.sample, context.options));
  return std::make_unique<CsvParser>(std::move(layout), context);
}

}  // namespace rankbound

#include "core/table/formats/workbook.h"

#include <charconv>
#include <chrono>

#include "core/table/bytes/xml_sink.h"
#include "core/table/errors.h"
#include "core/table/formats/lines.h"
#include "core/table/formats/text_format.h"
#include "core/table/formats/workbook_parts.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

// A date is stored as a count of days. It becomes 2024-01-31 or 2024-01-31T09:30:00.
std::string DateOfSerial(std::string_view serial, bool counts_from_1904) {
  namespace chrono = std::chrono;
  constexpr double kDaysToYear9999 = 2'950'000;
  constexpr int64_t kDay = 86'400;
  const std::optional<double> days = ParseNumber(serial);
  if (!days || *days < 1 || *days > kDaysToYear9999) return std::string(serial);
  const int64_t seconds = std::llround(*days * kDay);
  const chrono::sys_days epoch =
      counts_from_1904 ? chrono::year(1904) / 1 / 1 : chrono::year(1899) / 12 / 30;
  const chrono::year_month_day date(epoch + chrono::days(seconds / kDay));
  std::string text =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  if (const int64_t time = seconds % kDay; time != 0) {
    text += fmt::format("T{:02}:{:02}:{:02}", time / 3600, time / 60 % 60, time % 60);
  }
  return text;
}

// XML cannot hold every character, so a workbook writes some as _x000D_.
std::string WithoutCharacterEscapes(std::string_view text) {
  constexpr size_t kLength = 7;
  std::string plain;
  for (size_t at = 0; at < text.size();) {
    const std::string_view piece = text.substr(at, kLength);
    uint16_t point = 0;
    const bool is_escape =
        piece.size() == kLength && piece.starts_with("_x") && piece.ends_with('_') &&
        std::from_chars(&piece[2], &piece[kLength - 1], point, 16).ptr == &piece[kLength - 1];
    if (is_escape) {
      AppendUtf8(point, plain);
    } else {
      plain += text[at];
    }
    at += is_escape ? kLength : 1;
  }
  return plain;
}

// From 1: "AB12" is in column 28. Zero if the reference is absent.
size_t ColumnOfReference(std::string_view reference) {
  size_t column = 0;
  for (const char c : reference.substr(0, 4)) {
    if (c >= 'A' && c <= 'Z') column = column * 26 + (c - 'A' + 1);
  }
  return column;
}

// Writes a sheet's cells as tab-separated text.
class SheetWriter {
 public:
  SheetWriter(const WorkbookParts& parts, ReadContext& context)
      : parts_(parts),
        limits_(context.limits),
        options_(context.options),
        mark_(context.options.decimal.value_or(DecimalMark::kPoint)),
        sink_(MakeTextFormatSink(context)) {}

  absl::Status Open(std::string_view element, const XmlAttributes& attributes) {
    constexpr size_t kMostSheetRows = 1 << 20;
    rich_.Open(element);
    if (element == "row") {
      const size_t row = ParseIndex(attributes["r"]);
      if (row <= kMostSheetRows && row > rows_ + 1) {
        blank_rows_ += row - 1 - rows_;
        rows_ = row - 1;
      }
      column_ = 0;
    } else if (element == "c") {
      const size_t column = ColumnOfReference(attributes["r"]);
      if (column != 0 && column <= column_) {
        return InvalidArgument("the workbook is damaged: cell {} is out of order",
                               Quoted(attributes["r"]));
      }
      column_ = column != 0 ? column : column_ + 1;
      type_ = attributes["t"];
      style_ = ParseIndex(attributes["s"]);
      value_.clear();
    }
    return absl::OkStatus();
  }

  absl::Status Close(std::string_view element, std::string_view text) {
    if (element == "v") value_ = text;
    if (element == "c") return EndCell();
    if (element != "row") return rich_.Close(element, text, limits_);
    // A sheet leaves out the empty cells at the end of a row.
    if (written_ > 0) text_.append(width_ - written_, '\t') += '\n';
    blank_rows_ += written_ == 0;
    written_ = 0;
    ++rows_;
    return Flush();
  }

  absl::Status Finish() {
    RB_RETURN_IF_ERROR(sink_->Write(text_));
    return sink_->Close();
  }

 private:
  absl::StatusOr<std::string> CellText() {
    if (type_ == "inlineStr") return rich_.Take();
    if (value_.empty()) return value_;
    if (type_ == "b") return value_ == "0" ? "FALSE" : "TRUE";
    if (type_ == "s") {
      const size_t index = ParseIndex(value_);
      if (index < parts_.shared_strings.size()) return parts_.shared_strings[index];
      return InvalidArgument("the workbook is damaged: a text of row {} is lost", rows_ + 1);
    }
    if (!type_.empty() && type_ != "n") return value_;
    if (style_ < parts_.is_date_style.size() && parts_.is_date_style[style_]) {
      return DateOfSerial(value_, parts_.counts_from_1904);
    }
    std::replace(value_.begin(), value_.end(), '.', static_cast<char>(mark_));
    return value_;
  }

  absl::Status EndCell() {
    RB_ASSIGN_OR_RETURN(std::string cell, CellText());
    if (cell.find("_x") != std::string::npos) cell = WithoutCharacterEscapes(cell);
    if (cell.empty() || column_ <= written_) return absl::OkStatus();
    for (; blank_rows_ > 0; --blank_rows_) {
      text_.append(options_.keeps_blank_rows && width_ > 0 ? width_ - 1 : 0, '\t') += '\n';
      RB_RETURN_IF_ERROR(Flush());
    }
    if (std::cmp_greater(column_, limits_.max_columns)) return TooManyColumns(limits_);
    text_.append(column_ - std::max<size_t>(written_, 1), '\t');
    written_ = column_;
    width_ = std::max(width_, column_);
    text_ += '"';
    for (const char c : cell) text_.append(c == '"' ? 2 : 1, IsLineEnd(c) ? ' ' : c);
    text_ += '"';
    return Flush();
  }

  // Shared strings and empty cells can make the text far longer than the XML.
  absl::Status Flush() {
    if (text_.size() < (64 << 10)) return absl::OkStatus();
    flushed_bytes_ += std::ssize(text_);
    if (flushed_bytes_ > limits_.max_table_bytes) return TooManyBytes(limits_);
    return sink_->Write(std::exchange(text_, {}));
  }

  const WorkbookParts& parts_;
  const TableLimits& limits_;
  const TableOptions& options_;
  const DecimalMark mark_;
  ByteSinkPtr sink_;
  std::string text_;
  int64_t flushed_bytes_ = 0;
  size_t rows_ = 0;
  size_t blank_rows_ = 0;  // They are written only if a value follows.
  size_t width_ = 0;
  size_t written_ = 0;  // The last column of this row that has a value.
  size_t column_ = 0;
  std::string type_;
  size_t style_ = 0;
  std::string value_;
  RichText rich_;
};

}  // namespace

bool IsWorkbook(const ZipArchive& archive) { return archive.Has(kWorkbookPath); }

absl::Status ReadWorkbook(ZipArchive& archive, ReadContext& context) {
  MemoryCharge charge(context.work, "the workbook's texts");
  RB_ASSIGN_OR_RETURN(const WorkbookParts parts,
                      ReadWorkbookParts(archive, context.limits, charge));
  const std::string choice = fmt::format("the workbook's {} sheets only the first, {}, is read",
                                         parts.visible_sheets, Quoted(parts.sheet_name));
  if (parts.visible_sheets > 1) context.builder.Warn("Of " + choice + ".");
  context.is_sheet = true;
  context.options.format = TableFormat::kCsv;
  context.options.delimiter = '\t';
  context.options.decimal = context.options.decimal.value_or(DecimalMark::kPoint);
  SheetWriter writer(parts, context);
  XmlSink sheet(context.limits, std::bind_front(&SheetWriter::Open, &writer),
                std::bind_front(&SheetWriter::Close, &writer));
  absl::Status status = archive.Extract(parts.sheet_path, sheet);
  if (status.ok()) status = writer.Finish();
  if (!absl::IsInvalidArgument(status) || parts.visible_sheets == 1) return status;
  return InvalidArgument("{} (of {})", std::string(status.message()), choice);
}

}  // namespace rankbound

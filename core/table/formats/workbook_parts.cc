#include "core/table/formats/workbook_parts.h"

#include <charconv>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/table/bytes/xml_sink.h"
#include "core/table/errors.h"

namespace rankbound {
namespace {

// Whether a number format shows a year, day or hour outside its quotes and brackets.
bool ShowsDate(std::string_view format) {
  char closer = 0;
  for (size_t at = 0; at < format.size(); ++at) {
    const char c = format[at];
    if (closer != 0) {
      if (c == closer) closer = 0;
    } else if (c == '"' || c == '[') {
      closer = c == '[' ? ']' : '"';
    } else if (c == '\\' || c == '_' || c == '*') {
      ++at;
    } else if (std::string_view("yYdDhH").find(c) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

absl::Status ReadDateStyles(ZipArchive& archive, const std::string& path, const TableLimits& limits,
                            std::vector<bool>& is_date_style) {
  constexpr size_t kMostStyles = 1 << 20;
  // Built in. Those from 27 belong to the Chinese, Japanese, Korean and Thai editions.
  absl::flat_hash_set<size_t> date_formats = {14, 15, 16, 17, 22, 27, 28, 29, 30, 31,
                                              34, 35, 36, 50, 51, 52, 53, 54, 55, 56,
                                              57, 58, 71, 72, 73, 74, 77, 81};
  bool in_cell_styles = false;
  XmlSink sink(
      limits,
      [&](std::string_view name, const XmlAttributes& attributes) {
        in_cell_styles |= name == "cellXfs";
        const size_t format = ParseIndex(attributes["numFmtId"]);
        if (name == "numFmt" && ShowsDate(attributes["formatCode"])) date_formats.insert(format);
        if (name == "xf" && in_cell_styles) is_date_style.push_back(date_formats.contains(format));
        return date_formats.size() + is_date_style.size() > kMostStyles
                   ? InvalidArgument("the workbook has more styles than a spreadsheet writes")
                   : absl::OkStatus();
      },
      [&](std::string_view name, std::string_view) {
        in_cell_styles &= name != "cellXfs";
        return absl::OkStatus();
      });
  return archive.Extract(path, sink);
}

absl::Status ReadSharedStrings(ZipArchive& archive, const std::string& path,
                               const TableLimits& limits, MemoryCharge& charge,
                               std::deque<std::string>& strings) {
  RichText rich;
  size_t bytes = 0;
  XmlSink sink(
      limits,
      [&](std::string_view name, const XmlAttributes&) {
        rich.Open(name);
        return absl::OkStatus();
      },
      [&](std::string_view name, std::string_view text) {
        if (name != "si") return rich.Close(name, text, limits);
        bytes += sizeof(std::string) + strings.emplace_back(rich.Take()).capacity();
        return charge.Cover(bytes);
      });
  return archive.Extract(path, sink);
}

}  // namespace

size_t ParseIndex(std::string_view text) {
  size_t index = SIZE_MAX;
  std::from_chars(text.data(), text.data() + text.size(), index);
  return index;
}

absl::Status RichText::Close(std::string_view element, std::string_view text,
                             const TableLimits& limits) {
  in_pronunciation_ &= element != "rPh";
  if (element == "t" && !in_pronunciation_) text_ += text;
  return std::ssize(text_) > limits.max_cell_bytes ? CellTooLong(limits) : absl::OkStatus();
}

absl::StatusOr<WorkbookParts> ReadWorkbookParts(ZipArchive& archive, const TableLimits& limits,
                                                MemoryCharge& charge) {
  WorkbookParts parts;
  std::string strings_path;
  std::string styles_path;
  // By id. A sheet that is not among them holds only a chart.
  absl::flat_hash_map<std::string, std::string> sheet_paths;
  size_t bytes = 0;
  XmlSink relations(limits, [&](std::string_view name, const XmlAttributes& attributes) {
    if (name != "Relationship") return absl::OkStatus();
    const std::string target(attributes["Target"]);
    const std::string path = target.starts_with('/') ? target.substr(1) : "xl/" + target;
    if (attributes["Type"].ends_with("/sharedStrings")) strings_path = path;
    if (attributes["Type"].ends_with("/styles")) styles_path = path;
    if (path.find("/chartsheets/") != std::string::npos ||
        attributes["Type"].ends_with("/chartsheet"))
      return absl::OkStatus();
    sheet_paths[std::string(attributes["Id"])] = path;
    return charge.Cover(bytes += path.size() + attributes["Id"].size() + 4 * sizeof(std::string));
  });
  RB_RETURN_IF_ERROR(archive.Extract("xl/_rels/workbook.xml.rels", relations));

  XmlSink workbook(limits, [&](std::string_view name, const XmlAttributes& attributes) {
    if (name == "workbookPr") {
      parts.counts_from_1904 |= attributes["date1904"] == "1" || attributes["date1904"] == "true";
    }
    const bool is_visible = attributes["state"].empty() || attributes["state"] == "visible";
    const auto path = sheet_paths.find(std::string(attributes["id"]));
    if (name == "sheet" && is_visible && path != sheet_paths.end() && parts.visible_sheets++ == 0) {
      parts.sheet_path = path->second;
      parts.sheet_name = attributes["name"];
    }
    return absl::OkStatus();
  });
  RB_RETURN_IF_ERROR(archive.Extract(kWorkbookPath, workbook));
  if (parts.sheet_path.empty())
    return InvalidArgument("the workbook has no visible sheet of cells");

  if (archive.Has(strings_path)) {
    RB_RETURN_IF_ERROR(
        ReadSharedStrings(archive, strings_path, limits, charge, parts.shared_strings));
  }
  if (archive.Has(styles_path)) {
    RB_RETURN_IF_ERROR(ReadDateStyles(archive, styles_path, limits, parts.is_date_style));
  }
  return parts;
}

}  // namespace rankbound

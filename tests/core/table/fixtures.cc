#include "tests/core/table/fixtures.h"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>
#include <zstd.h>

#include <cmath>

#include "core/base/status.h"

namespace rankbound {
namespace {

std::string Archive(const char* format, const NamedFiles& files) {
  std::string out;
  archive* writer = archive_write_new();
  archive_write_set_format_by_name(writer, format);
  archive_write_set_bytes_in_last_block(writer, 1);
  const auto append = [](archive*, void* to, const void* bytes, size_t size) -> la_ssize_t {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_open(writer, &out, nullptr, append, nullptr);
  for (const auto& [name, bytes] : files) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(bytes));
    archive_write_header(writer, entry);
    archive_write_data(writer, bytes.data(), bytes.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return out;
}

}  // namespace

absl::StatusOr<Table> Read(std::string_view bytes, TableOptions options,
                           const TableLimits& limits) {
  Work work;
  return ReadTable(bytes, std::move(options), limits, work);
}

TableOptions Scored(TableOptions options) {
  options.select = [](const Header& header) -> absl::StatusOr<std::vector<ColumnRequest>> {
    RB_ASSIGN_OR_RETURN(const size_t label, header.Find(Role::kLabel));
    RB_ASSIGN_OR_RETURN(const size_t score, header.Find(Role::kScore));
    return std::vector<ColumnRequest>{{label, ReadAs::kCategory, true},
                                      {score, ReadAs::kNumber, true}};
  };
  return options;
}

std::string Show(const absl::StatusOr<Table>& table) {
  if (!table.ok()) return table.status().ToString();
  std::string shown;
  for (const Column& column : table->columns) {
    shown += (shown.empty() ? "" : " ") + column.name + "=[";
    for (size_t row = 0; row < column.size(); ++row) {
      if (row > 0) shown += ' ';
      if (column.type == ColumnType::kNumber) {
        shown += std::isnan(column.numbers[row]) ? "-" : fmt::format("{}", column.numbers[row]);
      } else {
        shown +=
            column.codes[row] == Column::kMissing ? "-" : fmt::format("'{}'", column.text(row));
      }
    }
    shown += ']';
  }
  return shown;
}

std::string Gzip(std::string_view text) {
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
  std::string out(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(text.data()));
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = out.size();
  deflate(&stream, Z_FINISH);
  out.resize(stream.total_out);
  deflateEnd(&stream);
  return out;
}

std::string Zstd(std::string_view text) {
  std::string out(ZSTD_compressBound(text.size()), '\0');
  out.resize(ZSTD_compress(out.data(), out.size(), text.data(), text.size(), 1));
  return out;
}

std::string Zip(const NamedFiles& files) { return Archive("zip", files); }
std::string Tar(const NamedFiles& files) { return Archive("gnutar", files); }

std::string Utf16(std::string_view text, bool is_big_endian) {
  std::string out(2 * text.size(), '\0');
  for (size_t at = 0; at < text.size(); ++at) out[2 * at + is_big_endian] = text[at];
  return out;
}

}  // namespace rankbound

#include "tests/core/table/fixtures.h"

#include <zip.h>
#include <zlib.h>
#include <zstd.h>

#include <cmath>

#include "core/base/status.h"

namespace rankbound {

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

std::string Zip(const std::vector<std::pair<std::string, std::string>>& files) {
  zip_source_t* memory = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(memory);
  zip_t* archive = zip_open_from_source(memory, ZIP_TRUNCATE, nullptr);
  for (const auto& [name, bytes] : files) {
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0),
                 0);
  }
  zip_close(archive);
  zip_stat_t stat;
  zip_source_stat(memory, &stat);
  std::string out(stat.size, '\0');
  zip_source_open(memory);
  zip_source_read(memory, out.data(), out.size());
  zip_source_close(memory);
  zip_source_free(memory);
  return out;
}

std::string Utf16(std::string_view text, bool is_big_endian) {
  std::string out(2 * text.size(), '\0');
  for (size_t at = 0; at < text.size(); ++at) out[2 * at + is_big_endian] = text[at];
  return out;
}

}  // namespace rankbound

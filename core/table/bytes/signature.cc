#include "core/table/bytes/signature.h"

#include "core/base/status.h"

namespace rankbound {
namespace {

using std::string_view_literals::operator""sv;

struct ForeignFormat {
  std::string_view signature;
  std::string_view name;
  std::string_view advice;
};

constexpr std::string_view kThroughPython =
    "read it in Python with pandas or polars and pass the frame to the rankbound package, or save "
    "it as CSV";
constexpr std::string_view kRecompress = "decompress it, or compress it with gzip or zstd";
constexpr std::string_view kExportTable = "export the table as CSV";

constexpr ForeignFormat kForeignFormats[] = {
    {"PARE\x15", "an encrypted Parquet file", kThroughPython},
    {"FEA1\0"sv, "a Feather file of version 1", kThroughPython},
    {"ORC\n", "an ORC file", kThroughPython},
    {"\x80\x04\x95", "a Python pickle", kThroughPython},
    {"\x80\x05\x95", "a Python pickle", kThroughPython},
    {"\x89HDF", "an HDF5 file", kThroughPython},
    {"\xD0\xCF\x11\xE0", "an xls or encrypted workbook", "save it as plain xlsx or as CSV"},
    {"\xFD\x37zXZ", "an xz file", kRecompress},
    {"BZh91AY", "a bzip2 file", kRecompress},
    {"7z\xBC\xAF", "a 7z archive", kRecompress},
    {"\xFF\xFE\0\0"sv, "UTF-32 text", "save it as UTF-8"},
    {"SQLite format 3", "an SQLite database", kExportTable},
    {"%PDF-", "a PDF document", kExportTable},
    {"<?xml", "an XML document", kExportTable},
    {"<!DOCTYPE", "a web page", kExportTable},
    {"<!doctype", "a web page", kExportTable},
    {"<html", "a web page", kExportTable},
};

}  // namespace

absl::StatusOr<Container> SniffContainer(std::string_view start) {
  if (start.starts_with("\x1F\x8B")) return Container::kGzip;
  // pzstd starts with a skippable frame.
  if (start.starts_with("\x28\xB5\x2F\xFD") || start.starts_with("\x50\x2A\x4D\x18")) {
    return Container::kZstd;
  }
  if (start.starts_with("PK\x03\x04")) return Container::kZip;
  if (start.starts_with("\x93NUMPY")) return Container::kNpy;
  if (start.starts_with(kTypedSignature)) return Container::kTyped;
  constexpr size_t kTarMark = 257;
  if (start.size() >= kSignatureBytes && start.substr(kTarMark).starts_with("ustar") &&
      start[kTarMark - 1] == '\0')
    return Container::kTar;
  // The last is how a stream of Arrow starts.
  for (const std::string_view mark : {"PAR1\x15"sv, "ARROW1\0"sv, "\xFF\xFF\xFF\xFF"sv}) {
    if (start.starts_with(mark)) return Container::kColumnar;
  }
  for (const ForeignFormat& format : kForeignFormats) {
    if (start.starts_with(format.signature)) {
      return InvalidArgument("this is {}, which the server does not read; {}", format.name,
                             format.advice);
    }
  }
  return Container::kNone;
}

}  // namespace rankbound

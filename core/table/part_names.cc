#include "core/table/part_names.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/base/status.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

std::string_view FileOfPath(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::vector<std::string_view> DirectoriesOfPath(std::string_view path) {
  std::vector<std::string_view> directories;
  for (size_t end = path.find('/'); end != std::string_view::npos; end = path.find('/')) {
    const std::string_view name = path.substr(0, end);
    if (!name.empty() && name != "." && name != "..") directories.push_back(name);
    path.remove_prefix(end + 1);
  }
  return directories;
}

std::string WithoutPercentEscapes(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    unsigned byte = 0;
    const char* const digits = text.data() + at + 1;
    const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += is_escape ? static_cast<char>(byte) : text[at];
    at += is_escape ? 2 : 0;
  }
  return ToUtf8(plain);
}

}  // namespace

std::vector<Partition> PartitionsOf(std::string_view path) {
  std::vector<Partition> partitions;
  for (const std::string_view directory : DirectoriesOfPath(path)) {
    const size_t sign = directory.find('=');
    if (sign == 0 || sign == std::string_view::npos) continue;
    const std::string_view value = directory.substr(sign + 1);
    Partition partition{Composed(Trim(WithoutPercentEscapes(directory.substr(0, sign)))),
                        value == "__HIVE_DEFAULT_PARTITION__" ? "" : WithoutPercentEscapes(value)};
    std::erase_if(partitions, [&](const Partition& outer) { return outer.name == partition.name; });
    partitions.push_back(std::move(partition));
  }
  return partitions;
}

bool IsHiddenPart(std::string_view path) {
  // The released clients cut a long path to this many bytes, so it may start inside a name.
  constexpr size_t kBytesOfACutPath = 100;
  const auto is_hidden = [&](std::string_view name) {
    const bool may_be_cut = name.data() == path.data() && path.size() == kBytesOfACutPath;
    if (may_be_cut) return name == "_temporary" || name == ".ipynb_checkpoints";
    return name.starts_with('.') || (name.starts_with('_') && name.find('=') == std::string::npos);
  };
  const std::string_view file = FileOfPath(path);
  const bool is_a_note = file == "README.md" || file == "README.txt" || file == "README" ||
                         file == "Thumbs.db" || file == "desktop.ini";
  return is_a_note || is_hidden(file) || file.ends_with(".crc") || file.ends_with("_metadata") ||
         file.ends_with("_$folder$") || std::ranges::any_of(DirectoriesOfPath(path), is_hidden);
}

bool IsNamedAsALeftover(std::string_view path) {
  return std::ranges::any_of(
      std::array{"~", ".bak", ".old", ".orig", ".tmp", ".crdownload", ".inprogress", "._COPYING_"},
      [path](const char* end) { return path.ends_with(end); });
}

bool IsNamedAsAPart(std::string_view path) {
  const std::string_view file = FileOfPath(path);
  return file.starts_with("part-") || file.starts_with("part.") || !PartitionsOf(path).empty();
}

absl::Status RefuseVersionLog(std::string_view path) {
  const std::vector<std::string_view> directories = DirectoriesOfPath(path);
  const auto is_in = [&](std::string_view name) {
    return std::ranges::count(directories, name) > 0;
  };
  const bool is_iceberg =
      is_in("metadata") && (path.ends_with(".metadata.json") || path.ends_with(".avro") ||
                            path.ends_with("/version-hint.text"));
  if (!is_iceberg && !is_in("_delta_log") && !is_in(".hoodie")) return absl::OkStatus();
  return InvalidArgument(
      "this is a versioned table, whose files may hold deleted rows; export its current rows "
      "first");
}

}  // namespace rankbound

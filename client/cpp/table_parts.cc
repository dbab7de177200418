#include "client/cpp/table_parts.h"

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <set>

#include "absl/strings/str_format.h"

namespace rankbound::client {
namespace {

namespace fs = std::filesystem;

constexpr size_t kTarBlock = 512;

struct TablePart {
  fs::path path;
  std::string
      name;  // Without the directory that was given, so that a moved one has the same digest.
  uint64_t size = 0;
};

constexpr size_t kLongestName = 100;

// A ustar header, with the size in base 256 so that it may be of any length.
std::string TarBlockOf(std::string_view name, uint64_t size, char type) {
  std::string header(kTarBlock, '\0');
  const auto put = [&header](size_t at, std::string_view text) {
    header.replace(at, text.size(), text);
  };
  put(0, name);
  put(100, "0000644");
  header[124] = '\x80';
  for (int byte = 0; byte < 8; ++byte) header[135 - byte] = static_cast<char>(size >> (8 * byte));
  put(148, "        0");
  header[156] = type;
  put(257, "ustar");
  put(263, "00");
  const auto add = [](int sum, unsigned char byte) { return sum + byte; };
  put(148, absl::StrFormat("%06o", std::accumulate(header.begin(), header.end(), 0, add)) + '\0');
  return header;
}

// The end of a long name is enough, unless the rest names a partition. Certificates hold digests of
// these bytes, so they change for no other reason.
std::string TarHeaderOf(const TablePart& part) {
  const size_t cut = part.name.size() - std::min(part.name.size(), kLongestName);
  std::string header = TarBlockOf(std::string_view(part.name).substr(cut), part.size, '0');
  if (cut == 0 || part.name.find('=') == std::string::npos) return header;
  std::string name = part.name;
  name.resize(name.size() / kTarBlock * kTarBlock + kTarBlock);
  return TarBlockOf("././@LongLink", part.name.size() + 1, 'L') + name + header;
}

class PartsSource final : public ByteSource {
 public:
  explicit PartsSource(std::vector<TablePart> parts) : parts_(std::move(parts)) {}

  absl::Status Read(size_t size, std::string& piece) override {
    piece.clear();
    while (piece.size() < size && (!framing_.empty() || next_ <= parts_.size())) {
      const size_t wanted = size - piece.size();
      if (!framing_.empty()) {
        piece.append(framing_, 0, wanted);
        framing_.erase(0, wanted);
      } else if (const absl::Status status =
                     left_ > 0 ? ReadOfFile(wanted, piece) : StartNextPart();
                 !status.ok()) {
        return status;
      }
    }
    return absl::OkStatus();
  }

  bool Rewind() override {
    next_ = left_ = 0;
    framing_.clear();
    return true;
  }

 private:
  absl::Status ReadOfFile(size_t wanted, std::string& piece) {
    if (absl::Status status = file_->Read(std::min<uint64_t>(wanted, left_), bytes_); !status.ok())
      return status;
    if (bytes_.empty())
      return absl::InvalidArgumentError(parts_[next_ - 1].path.string() +
                                        " got shorter while it was read");
    left_ -= bytes_.size();
    piece += bytes_;
    return absl::OkStatus();
  }

  absl::Status StartNextPart() {
    if (next_ > 0) framing_.assign(-parts_[next_ - 1].size % kTarBlock, '\0');
    if (next_++ == parts_.size()) {
      framing_.append(2 * kTarBlock, '\0');
      return absl::OkStatus();
    }
    const TablePart& part = parts_[next_ - 1];
    framing_ += TarHeaderOf(part);
    left_ = part.size;
    auto file = FromFile(part.path);
    if (!file.ok()) return file.status();
    file_ = *std::move(file);
    return absl::OkStatus();
  }

  const std::vector<TablePart> parts_;
  size_t next_ = 0;
  std::string framing_;
  std::unique_ptr<ByteSource> file_;
  uint64_t left_ = 0;
  std::string bytes_;
};

// Delta, Hudi and Iceberg keep the files of earlier versions of a table beside the current ones.
bool HasVersionLog(const fs::path& directory) {
  std::error_code unreadable;
  for (const char* log : {"_delta_log", ".hoodie", "metadata/version-hint.text"}) {
    if (fs::exists(directory / log, unreadable)) return true;
  }
  return std::ranges::any_of(
      fs::directory_iterator(directory / "metadata", unreadable),
      [](const auto& entry) { return entry.path().native().ends_with(".metadata.json"); });
}

absl::Status RefuseVersionedTables(const std::vector<TablePart>& parts) {
  std::set<fs::path> seen;
  for (const TablePart& part : parts) {
    for (fs::path directory = fs::canonical(fs::absolute(part.path).parent_path());
         seen.insert(directory).second; directory = directory.parent_path()) {
      if (!HasVersionLog(directory)) continue;
      return absl::InvalidArgumentError(directory.string() +
                                        " is a versioned table, whose files may hold deleted rows; "
                                        "export its current rows first");
    }
  }
  return absl::OkStatus();
}

absl::Status AddPartsIn(const fs::path& directory, std::vector<TablePart>& parts) {
  const size_t first = parts.size();
  for (fs::recursive_directory_iterator entry(directory), end; entry != end; ++entry) {
    const std::string name = entry->path().filename();
    const bool is_partition = name.find('=') != std::string::npos;
    if (name.starts_with('.') || (name.starts_with('_') && !is_partition)) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      parts.push_back(
          {entry->path(), entry->path().lexically_relative(directory), entry->file_size()});
    }
  }
  if (parts.size() == first)
    return absl::InvalidArgumentError("the directory " + directory.string() + " has no files");
  std::sort(parts.begin() + static_cast<ptrdiff_t>(first), parts.end(),
            [](const TablePart& a, const TablePart& b) { return a.name < b.name; });
  return absl::OkStatus();
}

absl::StatusOr<std::vector<TablePart>> PartsOf(const std::vector<std::string>& paths) try {
  std::vector<TablePart> parts;
  for (const fs::path path : paths) {
    if (fs::is_directory(path)) {
      if (absl::Status status = AddPartsIn(path, parts); !status.ok()) return status;
    } else if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path))) {
      return absl::InvalidArgumentError(
          "a pipe cannot be one of several files; join them in the pipe instead");
    } else {
      // The server would pass over a name that looks hidden, but this file was asked for.
      const std::string name = path.filename();
      const bool looks_hidden = name.starts_with('.') || name.starts_with('_');
      parts.push_back({path, looks_hidden ? "file " + name : name, fs::file_size(path)});
    }
  }
  if (absl::Status status = RefuseVersionedTables(parts); !status.ok()) return status;
  std::set<fs::path> seen;
  for (const TablePart& part : parts) {
    if (seen.insert(fs::canonical(part.path)).second) continue;
    return absl::InvalidArgumentError(part.path.string() +
                                      " is given twice, so its rows would count twice");
  }
  return parts;
} catch (const fs::filesystem_error& error) {
  return absl::InvalidArgumentError("cannot read " + error.path1().string() + ": " +
                                    error.code().message());
}

}  // namespace

absl::StatusOr<std::unique_ptr<ByteSource>> TableOfParts(const std::vector<std::string>& paths) {
  if (std::error_code ignored; paths.size() == 1 && !fs::is_directory(paths[0], ignored))
    return ByteSource::FromFile(paths[0]);
  absl::StatusOr<std::vector<TablePart>> parts = PartsOf(paths);
  if (!parts.ok()) return parts.status();
  return std::make_unique<PartsSource>(*std::move(parts));
}

}  // namespace rankbound::client

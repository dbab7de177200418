#include "client/cpp/byte_source.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace rankbound::client {
namespace {

absl::Status CannotRead(const std::string& path) {
  return absl::InvalidArgumentError("cannot read " + path + ": " + std::strerror(errno));
}

class FileSource final : public ByteSource {
 public:
  FileSource(std::string path, std::FILE* file)
      : path_(std::move(path)), file_(file), start_(ftello(file)) {}
  ~FileSource() override {
    if (file_ != stdin) std::fclose(file_);
  }

  absl::Status Read(size_t size, std::string& piece) override {
    piece.resize(size);
    piece.resize(std::fread(piece.data(), 1, size, file_));
    return std::ferror(file_) != 0 ? CannotRead(path_) : absl::OkStatus();
  }

  bool Rewind() override { return start_ >= 0 && fseeko(file_, start_, SEEK_SET) == 0; }

 private:
  const std::string path_;
  std::FILE* const file_;
  const off_t start_;
};

class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string_view bytes) : all_(bytes), left_(bytes) {}

  absl::Status Read(size_t size, std::string& piece) override {
    piece = left_.substr(0, size);
    left_.remove_prefix(piece.size());
    return absl::OkStatus();
  }

  bool Rewind() override {
    left_ = all_;
    return true;
  }

 private:
  const std::string_view all_;
  std::string_view left_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ByteSource>> ByteSource::FromFile(const std::string& path) {
  if (path == "-") return std::make_unique<FileSource>("standard input", stdin);
  std::FILE* file = std::fopen(path.c_str(), "rbe");
  if (file == nullptr) return CannotRead(path);
  return std::make_unique<FileSource>(path, file);
}

std::unique_ptr<ByteSource> ByteSource::FromMemory(std::string_view bytes) {
  return std::make_unique<MemorySource>(bytes);
}

}  // namespace rankbound::client

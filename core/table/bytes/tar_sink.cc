#include "core/table/bytes/tar_sink.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

#include "core/base/status.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

constexpr size_t kTarBlock = 512;

// In octal or, if its first bit is set, in base 256.
std::optional<uint64_t> SizeInTar(std::string_view field) {
  uint64_t size = 0;
  if (field[0] == '\x80') {
    for (const unsigned char byte : field.substr(field.size() - 7)) size = size << 8 | byte;
    return size;
  }
  field = Trim(field);
  return std::from_chars(field.data(), field.data() + field.size(), size, 8).ec == std::errc()
             ? std::optional(size)
             : std::nullopt;
}

bool IsBesideTheData(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name.starts_with("._") || name.ends_with(".crc") || name == ".DS_Store" ||
         name == "_SUCCESS" || name.ends_with("_metadata");
}

class TarSink : public ByteSink {
 public:
  explicit TarSink(std::function<ByteSinkPtr(const std::string&)> open) : open_(std::move(open)) {}

  absl::Status Write(std::string_view bytes) override {
    while (!bytes.empty()) {
      const uint64_t wanted = left_ > 0      ? left_
                              : padding_ > 0 ? padding_
                                             : kTarBlock - header_.size();
      const std::string_view piece = bytes.substr(0, wanted);
      bytes.remove_prefix(piece.size());
      if (left_ > 0) {
        RB_RETURN_IF_ERROR(WriteToFile(piece));
      } else if (padding_ > 0) {
        padding_ -= piece.size();
      } else if (header_ += piece; header_.size() == kTarBlock) {
        RB_RETURN_IF_ERROR(StartFile(std::exchange(header_, {})));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Close() override {
    return has_ended_ ? absl::OkStatus() : InvalidArgument("the tar file is cut short");
  }

 private:
  absl::Status StartFile(std::string_view header) {
    has_ended_ = header.find_first_not_of('\0') == std::string::npos;
    if (has_ended_) return absl::OkStatus();
    const std::optional<uint64_t> size = SizeInTar(header.substr(124, 12));
    if (!size || !header.substr(257).starts_with("ustar"))
      return InvalidArgument("the tar file is damaged");
    name_ = ToUtf8(header.substr(0, std::min<size_t>(header.find('\0'), 100)));
    left_ = *size;
    padding_ = (kTarBlock - left_ % kTarBlock) % kTarBlock;
    const bool is_file = header[156] == '0' || header[156] == '\0';
    if (is_file && left_ > 0 && !IsBesideTheData(name_)) file_ = open_(name_);
    return absl::OkStatus();
  }

  absl::Status WriteToFile(std::string_view piece) {
    left_ -= piece.size();
    if (file_ == nullptr) return absl::OkStatus();
    absl::Status status = file_->Write(piece);
    if (status.ok() && left_ == 0) status = std::exchange(file_, nullptr)->Close();
    return status.ok()
               ? status
               : Error(status.code(), "in {}: {}", Quoted(name_), std::string(status.message()));
  }

  const std::function<ByteSinkPtr(const std::string&)> open_;
  std::string header_;
  std::string name_;
  ByteSinkPtr file_;
  uint64_t left_ = 0;
  uint64_t padding_ = 0;
  bool has_ended_ = false;
};

}  // namespace

ByteSinkPtr MakeTarSink(std::function<ByteSinkPtr(const std::string& name)> open) {
  return std::make_unique<TarSink>(std::move(open));
}

}  // namespace rankbound

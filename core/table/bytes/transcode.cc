#include "core/table/bytes/transcode.h"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <string>

#include "core/base/status.h"

namespace rankbound {
namespace {

class TranscodingSink : public ByteSink {
 public:
  TranscodingSink(const char* encoding, ByteSinkPtr next)
      : encoding_(encoding), converter_(iconv_open("UTF-8", encoding)), next_(std::move(next)) {}
  ~TranscodingSink() override {
    if (IsOpen()) iconv_close(converter_);
  }

  absl::Status Write(std::string_view bytes) override {
    if (!IsOpen()) {
      return Error(absl::StatusCode::kUnimplemented, "this server cannot convert {}", encoding_);
    }
    pending_ += bytes;
    char* in = pending_.data();
    size_t in_left = pending_.size();
    for (int error = E2BIG; error == E2BIG;) {
      char* out = out_.data();
      size_t out_left = out_.size();
      error = iconv(converter_, &in, &in_left, &out, &out_left) == SIZE_MAX ? errno : 0;
      if (error == EILSEQ) return NotInEncoding(offset_ + pending_.size() - in_left);
      RB_RETURN_IF_ERROR(next_->Write({out_.data(), out_.size() - out_left}));
    }
    offset_ += pending_.size() - in_left;
    pending_.erase(0, pending_.size() - in_left);
    return absl::OkStatus();
  }

  absl::Status Close() override {
    return pending_.empty() ? next_->Close() : NotInEncoding(offset_);
  }

 private:
  bool IsOpen() const { return reinterpret_cast<intptr_t>(converter_) != -1; }

  absl::Status NotInEncoding(size_t offset) const {
    return InvalidArgument("the text is not valid {} at byte {}; name its encoding with `encoding`",
                           encoding_, offset + 1);
  }

  const char* encoding_;
  iconv_t converter_;
  ByteSinkPtr next_;
  std::string pending_;  // The start of a character that the next bytes complete.
  std::string out_ = std::string(64 << 10, '\0');
  size_t offset_ = 0;
};

}  // namespace

std::optional<TextEncoding> SniffUtf16(std::string_view start) {
  if (start.starts_with("\xFF\xFE")) return TextEncoding::kUtf16Le;
  if (start.starts_with("\xFE\xFF")) return TextEncoding::kUtf16Be;
  std::array<size_t, 2> zeros = {0, 0};
  for (size_t at = 0; at < start.size(); ++at) zeros[at % 2] += start[at] == '\0';
  if (zeros[0] == 0 && zeros[1] > start.size() / 4) return TextEncoding::kUtf16Le;
  if (zeros[1] == 0 && zeros[0] > start.size() / 4) return TextEncoding::kUtf16Be;
  return std::nullopt;
}

ByteSinkPtr MakeTranscodingSink(TextEncoding encoding, ByteSinkPtr next) {
  const char* name = encoding == TextEncoding::kUtf8      ? "UTF-8"
                     : encoding == TextEncoding::kUtf16Le ? "UTF-16LE"
                     : encoding == TextEncoding::kUtf16Be ? "UTF-16BE"
                                                          : "WINDOWS-1252";
  return std::make_unique<TranscodingSink>(name, std::move(next));
}

}  // namespace rankbound

#include "core/table/bytes/decompress.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <string>

#include "core/base/status.h"
#include "core/table/memory_charge.h"

namespace rankbound {
namespace {

constexpr size_t kInflatedBytes = 128 << 10;

class GzipSink : public ByteSink {
 public:
  explicit GzipSink(ByteSinkPtr next) : next_(std::move(next)) {
    constexpr int kGzipWrapper = 16;
    inflateInit2(&stream_, kGzipWrapper + MAX_WBITS);
  }
  ~GzipSink() override { inflateEnd(&stream_); }

  absl::Status Write(std::string_view bytes) override {
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = static_cast<uInt>(bytes.size());
    while (stream_.avail_in > 0 || (!member_ended_ && stream_.avail_out == 0)) {
      // Tapes and some object stores pad a file with zeros.
      if (member_ended_ && *stream_.next_in == 0) {
        ++stream_.next_in;
        --stream_.avail_in;
        continue;
      }
      if (member_ended_) inflateReset(&stream_);
      stream_.next_out = reinterpret_cast<Bytef*>(out_.data());
      stream_.avail_out = kInflatedBytes;
      const int result = inflate(&stream_, Z_NO_FLUSH);
      if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR) {
        return InvalidArgument("the gzip file is damaged: {}",
                               stream_.msg != nullptr ? stream_.msg : zError(result));
      }
      member_ended_ = result == Z_STREAM_END;
      RB_RETURN_IF_ERROR(next_->Write({out_.data(), kInflatedBytes - stream_.avail_out}));
    }
    return absl::OkStatus();
  }

  absl::Status Close() override {
    return member_ended_ ? next_->Close() : InvalidArgument("the gzip file is cut short");
  }

 private:
  ByteSinkPtr next_;
  z_stream stream_{};
  std::string out_ = std::string(kInflatedBytes, '\0');
  bool member_ended_ = false;
};

class ZstdSink : public ByteSink {
 public:
  ZstdSink(ByteSinkPtr next, Work& work)
      : next_(std::move(next)), window_(work, "decompressing the table") {
    // As much as zstd --long can ask for. The budget limits it.
    ZSTD_DCtx_setParameter(stream_, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~ZstdSink() override { ZSTD_freeDStream(stream_); }

  absl::Status Write(std::string_view bytes) override {
    ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
    for (bool holds_more = false; in.pos < in.size || holds_more;) {
      ZSTD_outBuffer out{out_.data(), out_.size(), 0};
      const size_t result = ZSTD_decompressStream(stream_, &out, &in);
      if (ZSTD_isError(result)) {
        return InvalidArgument("the zstd file cannot be read: {}", ZSTD_getErrorName(result));
      }
      frame_ended_ = result == 0;
      holds_more = !frame_ended_ && out.pos == out.size;
      // The window's pages are touched only as it fills.
      constexpr size_t kBesideTheWindow = 1 << 20;
      written_ += out.pos;
      RB_RETURN_IF_ERROR(
          window_.Cover(std::min(ZSTD_sizeof_DStream(stream_), written_ + kBesideTheWindow)));
      RB_RETURN_IF_ERROR(next_->Write({out_.data(), out.pos}));
    }
    return absl::OkStatus();
  }

  absl::Status Close() override {
    return frame_ended_ ? next_->Close() : InvalidArgument("the zstd file is cut short");
  }

 private:
  ByteSinkPtr next_;
  MemoryCharge window_;
  ZSTD_DStream* stream_ = ZSTD_createDStream();
  std::string out_ = std::string(kInflatedBytes, '\0');
  size_t written_ = 0;
  bool frame_ended_ = false;
};

}  // namespace

ByteSinkPtr MakeGzipSink(ByteSinkPtr next) { return std::make_unique<GzipSink>(std::move(next)); }

ByteSinkPtr MakeZstdSink(ByteSinkPtr next, Work& work) {
  return std::make_unique<ZstdSink>(std::move(next), work);
}

}  // namespace rankbound

#include "core/table/bytes/transcode.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <array>
#include <span>

#include "core/base/status.h"

namespace rankbound {
namespace {

const char* NameOf(TextEncoding encoding) {
  return encoding == TextEncoding::kUtf8      ? "UTF-8"
         : encoding == TextEncoding::kUtf16Le ? "UTF-16LE"
         : encoding == TextEncoding::kUtf16Be ? "UTF-16BE"
                                              : "windows-1252";
}

class Decoder {
 public:
  explicit Decoder(TextEncoding encoding)
      : encoding_(NameOf(encoding)), converter_(ucnv_open(encoding_, &error_)) {
    ucnv_setToUCallBack(converter_.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &error_);
  }

  // The UTF-8 of the characters that these bytes complete.
  absl::StatusOr<std::string> Decode(std::string_view bytes, bool is_last) {
    // The last call may have left half of a surrogate pair.
    std::u16string units(bytes.size() + 2, u'\0');
    char16_t* out = units.data();
    const char* in = bytes.data();
    ucnv_toUnicode(converter_.getAlias(), &out, out + units.size(), &in, in + bytes.size(), nullptr,
                   static_cast<UBool>(is_last), &error_);
    offset_ += in - bytes.data();
    if (U_FAILURE(error_)) return Refusal();
    std::string text;
    icu::UnicodeString(/*isTerminated=*/0, units.data(), static_cast<int32_t>(out - units.data()))
        .toUTF8String(text);
    return text;
  }

 private:
  absl::Status Refusal() const {
    std::array<char, 32> invalid;
    int8_t length = invalid.size();
    UErrorCode error = U_ZERO_ERROR;
    ucnv_getInvalidChars(converter_.getAlias(), invalid.data(), &length, &error);
    return InvalidArgument("the text is not valid {} at byte {}; name its encoding with `encoding`",
                           encoding_, offset_ - length + 1);
  }

  const char* encoding_;
  UErrorCode error_ = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter_;
  int64_t offset_ = 0;
};

class TranscodingSink : public ByteSink {
 public:
  TranscodingSink(TextEncoding encoding, ByteSinkPtr next)
      : decoder_(encoding), next_(std::move(next)) {}

  absl::Status Write(std::string_view bytes) override {
    RB_ASSIGN_OR_RETURN(const std::string text, decoder_.Decode(bytes, /*is_last=*/false));
    return next_->Write(text);
  }

  absl::Status Close() override {
    RB_RETURN_IF_ERROR(decoder_.Decode("", /*is_last=*/true).status());
    return next_->Close();
  }

 private:
  Decoder decoder_;
  ByteSinkPtr next_;
};

std::optional<TextEncoding> DetectedUtf16(std::string_view bytes) {
  // Out of 100. ICU gives 10 to any bytes, and 10 more for each Latin character.
  constexpr int kLeastConfidence = 40;
  UErrorCode error = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&error));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int32_t>(bytes.size()), &error);
  int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &error);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    if (ucsdet_getConfidence(match, &error) < kLeastConfidence) break;
    for (const TextEncoding encoding : {TextEncoding::kUtf16Le, TextEncoding::kUtf16Be}) {
      if (std::string_view(ucsdet_getName(match, &error)) == NameOf(encoding)) return encoding;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<TextEncoding> SniffUtf16(std::string_view start) {
  // ICU looks at no more than this. A header may be in any script, so it is also shown later bytes.
  constexpr size_t kSeenBytes = 30;
  const std::optional<TextEncoding> found = DetectedUtf16(start);
  if (found || start.size() <= kSeenBytes) return found;
  return DetectedUtf16(start.substr((start.size() - kSeenBytes) / 2 * 2));
}

ByteSinkPtr MakeTranscodingSink(TextEncoding encoding, ByteSinkPtr next) {
  return std::make_unique<TranscodingSink>(encoding, std::move(next));
}

std::string FromWindows1252(std::string_view bytes) {
  // Opening a converter takes a lock that all threads share.
  thread_local Decoder decoder(TextEncoding::kWindows1252);
  return decoder.Decode(bytes, /*is_last=*/true).value();
}

}  // namespace rankbound

#include "core/table/formats/text_format.h"

#include "core/table/formats/lines.h"
#include "core/table/read_context.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

constexpr size_t kLeastSampleBytes = 1 << 20;
constexpr size_t kMostSampleBytes = 16 << 20;
constexpr int kLeastSampleLines = 20;

bool HasEnoughLines(std::string_view text) {
  for (int line = 0; line < kLeastSampleLines; ++line) EatLine(text);
  return !text.empty();
}

bool LooksBinary(std::string_view text) {
  text = text.substr(0, 4096);
  const size_t controls = std::count_if(text.begin(), text.end(), [](unsigned char c) {
    return c > 0 && c < ' ' && c != '\t' && c != '\x1B' && !IsLineEnd(static_cast<char>(c));
  });
  return controls > 2 + text.size() / 50;
}

class TextFormatSink : public ByteSink {
 public:
  explicit TextFormatSink(ReadContext& context)
      : context_(context),
        charge_(context.work, "the start of the table"),
        lines_to_skip_(context.options.skip_lines.value_or(0)) {}

  absl::Status Write(std::string_view bytes) override {
    if (parser_ != nullptr) return parser_->Write(bytes);
    SkipLines(bytes);
    RB_RETURN_IF_ERROR(charge_.Cover(2 * (start_.size() + bytes.size())));
    start_ += bytes;
    for (; start_.size() > sample_bytes_; sample_bytes_ *= 2) {
      const std::string_view sample(start_.data(), sample_bytes_);
      if (sample_bytes_ >= kMostSampleBytes || HasEnoughLines(sample)) return Start(sample);
    }
    return absl::OkStatus();
  }

  absl::Status Close() override {
    if (parser_ == nullptr && context_.is_in_parts && Trim(start_).empty()) return absl::OkStatus();
    if (parser_ == nullptr) RB_RETURN_IF_ERROR(Start(start_));
    return parser_->Close();
  }

 private:
  void SkipLines(std::string_view& bytes) {
    for (; !bytes.empty() && (lines_to_skip_ > 0 || follows_return_); bytes.remove_prefix(1)) {
      const bool completes_line_end = std::exchange(follows_return_, false) && bytes[0] == '\n';
      if (completes_line_end) continue;
      if (lines_to_skip_ == 0) return;
      lines_to_skip_ -= IsLineEnd(bytes[0]);
      follows_return_ = bytes[0] == '\r';
    }
  }

  absl::StatusOr<ByteSinkPtr> MakeParser(const TextSample& sample) {
    const TableOptions& options = context_.options;
    // Working out a layout copies the first cells a few times over.
    RB_ASSIGN_OR_RETURN(
        const Work::Lease lease,
        context_.work.Borrow(32 * std::min<int64_t>(std::ssize(sample.text), 400'000),
                             "the start of the table"));
    if (sample.is_whole && Trim(sample.text).empty()) {
      return InvalidArgument(
          "the table is empty{}",
          sample.first_line > 1 ? " below the lines that `skip_lines` leaves out" : "");
    }
    if (!options.delimiter && LooksBinary(sample.text)) {
      return InvalidArgument(
          "this is not a table that the server reads: send CSV, TSV, JSON Lines, LIBSVM, xlsx or "
          "npy");
    }
    const TableFormat format = options.format                 ? *options.format
                               : options.delimiter            ? TableFormat::kCsv
                               : LooksLikeJson(sample.text)   ? TableFormat::kJson
                               : LooksLikeLibsvm(sample.text) ? TableFormat::kLibsvm
                                                              : TableFormat::kCsv;
    if (format == TableFormat::kJson) return MakeJsonParser(sample, context_);
    if (format == TableFormat::kLibsvm) return MakeLibsvmParser(sample, context_);
    return MakeCsvParser(sample, context_);
  }

  absl::Status Start(std::string_view text) {
    const size_t mark_bytes = text.starts_with("\uFEFF") ? 3 : 0;
    RB_ASSIGN_OR_RETURN(parser_,
                        MakeParser({.text = text.substr(mark_bytes),
                                    .is_whole = text.size() == start_.size(),
                                    .first_line = 1 + context_.options.skip_lines.value_or(0)}));
    RB_RETURN_IF_ERROR(parser_->Write(std::string_view(start_).substr(mark_bytes)));
    std::string().swap(start_);
    charge_.Release();
    return absl::OkStatus();
  }

  ReadContext& context_;
  MemoryCharge charge_;
  int64_t lines_to_skip_;
  bool follows_return_ = false;
  size_t sample_bytes_ = kLeastSampleBytes;
  std::string start_;
  ByteSinkPtr parser_;
};

}  // namespace

ByteSinkPtr MakeTextFormatSink(ReadContext& context) {
  return std::make_unique<TextFormatSink>(context);
}

}  // namespace rankbound

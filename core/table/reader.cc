#include "core/table/reader.h"

#include <algorithm>

#include "core/base/big_vector.h"
#include "core/table/bytes/archives.h"
#include "core/table/bytes/decompress.h"
#include "core/table/bytes/signature.h"
#include "core/table/bytes/transcode.h"
#include "core/table/errors.h"
#include "core/table/formats/npy_parser.h"
#include "core/table/formats/text_format.h"
#include "core/table/formats/typed_parser.h"
#include "core/table/formats/workbook.h"
#include "core/table/part_names.h"
#include "core/table/read_context.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

// The entrance for a file, or for what a container holds: its first bytes choose the next stage.
class FileSink : public ByteSink {
 public:
  FileSink(ReadContext& context, bool is_in_container)
      : context_(context), is_in_container_(is_in_container) {}

  absl::Status Write(std::string_view bytes) override {
    RB_RETURN_IF_ERROR(context_.work.Check());
    size_ += static_cast<int64_t>(bytes.size());
    if (size_ > context_.limits.max_table_bytes) return TooManyBytes(context_.limits);
    if (next_ == nullptr) {
      if (start_.empty() && bytes.size() >= kSignatureBytes) {
        RB_RETURN_IF_ERROR(Choose(bytes.substr(0, kSignatureBytes)));
        return next_->Write(bytes);
      }
      const size_t taken = std::min(bytes.size(), kSignatureBytes - start_.size());
      start_ += bytes.substr(0, taken);
      bytes.remove_prefix(taken);
      if (start_.size() < kSignatureBytes) return absl::OkStatus();
      RB_RETURN_IF_ERROR(ChooseAndWriteStart());
    }
    return next_->Write(bytes);
  }

  absl::Status Close() override {
    if (next_ == nullptr) RB_RETURN_IF_ERROR(ChooseAndWriteStart());
    return next_->Close();
  }

 private:
  absl::Status Choose(std::string_view start);
  absl::Status ChooseAndWriteStart() {
    RB_RETURN_IF_ERROR(Choose(start_));
    return next_->Write(start_);
  }

  ReadContext& context_;
  const bool is_in_container_;
  int64_t size_ = 0;
  std::string start_;
  ByteSinkPtr next_;
};

// Zip, Parquet and Arrow files have their index at the end, so this stage alone keeps all its
// bytes.
class WholeFileSink : public ByteSink {
 public:
  using Read = absl::Status (*)(std::string_view, ReadContext&);

  WholeFileSink(ReadContext& context, Read read, std::string_view what)
      : context_(context), read_(read), charge_(context.work, what) {}

  absl::Status Write(std::string_view bytes) override {
    // The rest is for the string's growth, and then for the index.
    RB_RETURN_IF_ERROR(charge_.Cover(4 * (bytes_.size() + bytes.size())));
    // Capacity that is never written takes no memory, whereas doubling copies to fresh pages.
    constexpr size_t kSmallBytes = 2 << 20;
    constexpr size_t kAmpleBytes = 256 << 20;
    if (const size_t size = bytes_.size() + bytes.size();
        size > std::max(kSmallBytes, bytes_.capacity())) {
      bytes_.reserve(std::max(2 * size, kAmpleBytes));
      AdviseHugePages(bytes_.data(), bytes_.capacity());
    }
    bytes_ += bytes;
    return absl::OkStatus();
  }

  absl::Status Close() override { return read_(bytes_, context_); }

 private:
  ReadContext& context_;
  const Read read_;
  MemoryCharge charge_;
  std::string bytes_;
};

// One part may have as float32 the scores that another has as text, and they must still tie.
TableOptions WithScoresAsPrinted(TableOptions options) {
  if (!options.select) return options;
  options.select = [select = std::move(options.select)](const Header& header) {
    absl::StatusOr<std::vector<ColumnRequest>> requests = select(header);
    if (!requests.ok()) return requests;
    for (ColumnRequest& request : *requests) request.as_printed |= request.takes_grades;
    return requests;
  };
  return options;
}

// Each file of an archive is a part of the table, and may have a format of its own.
OpenMember PartOpener(ReadContext& context, bool is_in_container) {
  context.is_in_parts = true;
  return [&context, is_in_container, options = WithScoresAsPrinted(context.options)](
             const std::string& name, bool is_empty) -> absl::StatusOr<ByteSinkPtr> {
    RB_RETURN_IF_ERROR(RefuseVersionLog(name));
    if (is_empty) return ByteSinkPtr();
    if (IsHiddenPart(name)) {
      context.builder.PassOverPart(name);
      return ByteSinkPtr();
    }
    context.options = options;
    context.is_sheet = false;
    std::vector<LateKey>& keys = context.options.late_keys;
    for (const ColumnPlan& column : context.builder.plan().columns)
      keys.push_back({column.name, /*may_be_absent=*/true});
    Header in_path;
    for (Partition& partition : PartitionsOf(name)) in_path.AddColumn(std::move(partition.name));
    std::erase_if(keys, [&](const LateKey& key) { return in_path.Has(key.name); });
    context.builder.StartPart(name);
    if (IsNamedAsALeftover(name)) {
      context.builder.Warn(
          "The file is read as a part of the table, though it is named as a backup or an "
          "unfinished copy. Move it away if its rows should not count.");
    }
    return ByteSinkPtr(std::make_unique<FileSink>(context, is_in_container));
  };
}

absl::Status ReadZip(std::string_view bytes, ReadContext& context) {
  RB_ASSIGN_OR_RETURN(ZipArchive archive, ZipArchive::Open(bytes, context.limits, context.work));
  if (IsWorkbook(archive)) return ReadWorkbook(archive, context);
  std::vector<std::string> names = archive.file_names();
  for (const std::string& name : names) RB_RETURN_IF_ERROR(RefuseVersionLog(name));
  if (names.size() > 1) std::erase_if(names, IsHiddenPart);
  if (names.size() == 1 && PartitionsOf(names.front()).empty()) {
    FileSink member(context, /*is_in_container=*/true);
    return archive.Extract(names.front(), member);
  }
  // A zip of train.csv and test.csv is no table.
  if (names.empty() || context.is_in_parts || !std::ranges::all_of(names, IsNamedAsAPart)) {
    return InvalidArgument(
        "the zip file is neither an xlsx workbook nor a single table; it holds {}",
        QuotedList(archive.file_names()));
  }
  return archive.ExtractAll(PartOpener(context, /*is_in_container=*/true));
}

absl::Status FileSink::Choose(std::string_view start) {
  RB_ASSIGN_OR_RETURN(const Container container, SniffContainer(start));
  if (container == Container::kNone) {
    next_ = MakeTextFormatSink(context_);
    const std::optional<TextEncoding> encoding =
        context_.options.encoding ? context_.options.encoding : SniffUtf16(start);
    if (encoding) next_ = MakeTranscodingSink(*encoding, std::move(next_));
  } else if (container == Container::kNpy) {
    next_ = MakeNpyParser(context_);
  } else if (container == Container::kTyped) {
    next_ = MakeTypedParser(context_);
  } else if (container == Container::kColumnar) {
    if (context_.options.read_columnar == nullptr) {
      return InvalidArgument(
          "this is a Parquet or Arrow file, and this build of rankbound has no Apache Arrow to "
          "read it; use the container image or the build from conda-forge's libraries, pass the "
          "path to the Python package, or save it as CSV");
    }
    next_ = std::make_unique<WholeFileSink>(context_, context_.options.read_columnar,
                                            "the Parquet or Arrow file");
  } else if (container == Container::kTar && !context_.is_in_parts) {
    next_ = MakeTarSink(PartOpener(context_, /*is_in_container=*/false));
  } else if (is_in_container_ || container == Container::kTar) {
    return InvalidArgument("a compressed file or workbook is compressed again; unpack it first");
  } else if (container == Container::kZip) {
    next_ = std::make_unique<WholeFileSink>(context_, ReadZip, "the workbook or zip file");
  } else {
    auto content = std::make_unique<FileSink>(context_, /*is_in_container=*/true);
    next_ = container == Container::kGzip ? MakeGzipSink(std::move(content))
                                          : MakeZstdSink(std::move(content), context_.work);
  }
  return absl::OkStatus();
}

}  // namespace

class TableReader::Pipeline {
 public:
  ReadContext context;
  ByteSinkPtr file = std::make_unique<FileSink>(context, /*is_in_container=*/false);
  absl::Status status;
};

TableReader::TableReader(TableOptions options, const TableLimits& limits, Work& work)
    : pipeline_(new Pipeline{.context = {std::move(options), limits, work}}) {}

TableReader::~TableReader() = default;

absl::Status TableReader::Feed(std::string_view bytes) {
  // No stage has to buffer more than this at once.
  constexpr size_t kSliceBytes = 1 << 20;
  for (size_t at = 0; at < bytes.size() && pipeline_->status.ok(); at += kSliceBytes) {
    pipeline_->status = pipeline_->file->Write(bytes.substr(at, kSliceBytes));
  }
  return pipeline_->status;
}

Table TableReader::TakeRows() {
  return pipeline_->status.ok() ? pipeline_->context.builder.TakeRows() : Table();
}

absl::StatusOr<Table> TableReader::Finish() {
  RB_RETURN_IF_ERROR(pipeline_->status);
  pipeline_->status = std::exchange(pipeline_->file, nullptr)->Close();
  RB_RETURN_IF_ERROR(pipeline_->status);
  pipeline_->status = absl::FailedPreconditionError("the table is already finished");
  return pipeline_->context.builder.Finish();
}

absl::StatusOr<Table> ReadTable(std::string_view bytes, TableOptions options,
                                const TableLimits& limits, Work& work) {
  TableReader reader(std::move(options), limits, work);
  RB_RETURN_IF_ERROR(reader.Feed(bytes));
  return reader.Finish();
}

}  // namespace rankbound

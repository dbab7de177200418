#include "core/table/bytes/archives.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <clocale>
#include <condition_variable>
#include <future>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "core/base/mutex.h"
#include "core/table/errors.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

// One pass of libarchive over the files of an archive.
class ArchivePass {
 public:
  // `what` names the archive in messages.
  explicit ArchivePass(std::string_view what) : what_(what) {}
  archive* get() const { return archive_.get(); }

  // The name of the next file, or nothing at the end.
  absl::StatusOr<std::optional<std::string>> NextFile() {
    // libarchive converts names to the thread's locale, and drops those that it cannot.
    static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const absl::Cleanup restore = [before = uselocale(kUtf8)] { uselocale(before); };
    while (true) {
      const int result = archive_read_next_header(get(), &entry_);
      if (result == ARCHIVE_EOF) return std::nullopt;
      if (result != ARCHIVE_OK && result != ARCHIVE_WARN) return Damaged();
      if (archive_entry_filetype(entry_) != AE_IFREG) continue;
      constexpr size_t kLongestName = 1024;
      const char* name = archive_entry_pathname(entry_);
      return ToUtf8(std::string_view(name != nullptr ? name : "").substr(0, kLongestName));
    }
  }

  bool IsFileEmpty() const { return archive_entry_size(entry_) == 0; }

  absl::Status ReadFile(absl::FunctionRef<absl::Status(std::string_view)> take) {
    if (archive_entry_is_encrypted(entry_) != 0)
      return InvalidArgument("the {} is encrypted; unpack it first", what_);
    while (true) {
      const la_ssize_t size = archive_read_data(get(), buffer_.data(), buffer_.size());
      if (size <= 0) return size == 0 ? absl::OkStatus() : Damaged();
      RB_RETURN_IF_ERROR(take({buffer_.data(), static_cast<size_t>(size)}));
    }
  }

  absl::Status Damaged() const { return InvalidArgument("the {} is damaged or cut short", what_); }

 private:
  std::string_view what_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  archive_entry* entry_ = nullptr;
  std::string buffer_ = std::string(256 << 10, '\0');
};

absl::Status InMember(const std::string& name, const absl::Status& status) {
  if (status.ok()) return status;
  return Error(status.code(), "in {}: {}", Quoted(name), std::string(status.message()));
}

// libarchive pulls its bytes and a sink is pushed them, so it gets a thread that takes turns with
// the caller's.
class TarSink : public ByteSink {
 public:
  explicit TarSink(OpenMember open) : open_(std::move(open)) {}
  ~TarSink() override {
    if (outcome_.valid()) Offer({});
  }

  absl::Status Write(std::string_view bytes) override {
    return bytes.empty() || Offer(bytes) ? absl::OkStatus() : outcome_.get();
  }

  absl::Status Close() override {
    Offer({});
    return outcome_.get();
  }

 private:
  // Waits until libarchive has used the bytes, and returns whether it wants more. No bytes mean the
  // end.
  bool Offer(std::string_view bytes) {
    const MutexLock lock(mutex_);
    offered_ = bytes;
    turn_.notify_one();
    while (!has_stopped_ && !(is_waiting_ && !offered_)) turn_.wait(mutex_);
    return !has_stopped_;
  }

  la_ssize_t Pull(const void** bytes) {
    // libarchive keeps a file's headers in memory, so their size needs a limit.
    constexpr size_t kMostHeaderBytes = 4 << 20;
    if (bytes_since_data_ > kMostHeaderBytes) return ARCHIVE_FATAL;
    const MutexLock lock(mutex_);
    is_waiting_ = true;
    turn_.notify_one();
    while (!offered_) turn_.wait(mutex_);
    is_waiting_ = false;
    const std::string_view taken = *offered_;
    if (!taken.empty()) offered_.reset();
    bytes_since_data_ += taken.size();
    *bytes = taken.data();
    return std::ssize(taken);
  }

  absl::Status Unpack() {
    const absl::Cleanup stop = [this] {
      const MutexLock lock(mutex_);
      has_stopped_ = true;
      turn_.notify_one();
    };
    ArchivePass tar("tar file");
    archive_read_support_format_tar(tar.get());
    archive_read_set_options(tar.get(), "read_concatenated_archives");
    const auto pull = [](archive*, void* self, const void** bytes) {
      return static_cast<TarSink*>(self)->Pull(bytes);
    };
    if (archive_read_open(tar.get(), this, nullptr, pull, nullptr) != ARCHIVE_OK)
      return tar.Damaged();
    while (true) {
      RB_ASSIGN_OR_RETURN(const std::optional<std::string> name, tar.NextFile());
      if (!name) break;
      bytes_since_data_ = 0;
      RB_ASSIGN_OR_RETURN(const ByteSinkPtr file, open_(*name, tar.IsFileEmpty()));
      absl::Status status = tar.ReadFile([&](std::string_view bytes) {
        bytes_since_data_ = 0;
        return file != nullptr ? file->Write(bytes) : absl::OkStatus();
      });
      if (status.ok() && file != nullptr) status = file->Close();
      RB_RETURN_IF_ERROR(InMember(*name, status));
    }
    // libarchive also accepts an archive that is cut between two files.
    const bool has_end_mark =
        archive_filter_bytes(tar.get(), 0) > archive_read_header_position(tar.get());
    return has_end_mark ? absl::OkStatus() : tar.Damaged();
  }

  const OpenMember open_;
  size_t bytes_since_data_ = 0;
  Mutex mutex_;
  std::condition_variable_any turn_;
  std::optional<std::string_view> offered_ ABSL_GUARDED_BY(mutex_);
  bool is_waiting_ ABSL_GUARDED_BY(mutex_) = false;
  bool has_stopped_ ABSL_GUARDED_BY(mutex_) = false;
  // Last, so that the thread starts after the other members exist, and ends before they go.
  std::future<absl::Status> outcome_ = std::async(std::launch::async, &TarSink::Unpack, this);
};

absl::StatusOr<ArchivePass> PassOverZip(std::string_view bytes) {
  ArchivePass zip("workbook or zip file");
  archive_read_support_format_zip_seekable(zip.get());
  if (archive_read_open_memory(zip.get(), bytes.data(), bytes.size()) != ARCHIVE_OK)
    return zip.Damaged();
  return zip;
}

// The other methods let the file choose how much memory they take, which cannot be charged.
bool HasSmallWindow(std::string_view format) {
  return format.ends_with("(deflation)") || format.ends_with("(uncompressed)") ||
         format.ends_with("(bzip)");
}

absl::Status Inflate(ArchivePass& zip, const std::string& name, const TableLimits& limits,
                     Work& work, int64_t& inflated_bytes, ByteSink& sink) {
  if (const std::string_view format = archive_format_name(zip.get()); !HasSmallWindow(format)) {
    return InvalidArgument(
        "{} is compressed as {}, which the server does not read; unpack it first", Quoted(name),
        format);
  }
  RB_RETURN_IF_ERROR(zip.ReadFile([&](std::string_view bytes) {
    RB_RETURN_IF_ERROR(work.Check());
    inflated_bytes += std::ssize(bytes);
    return inflated_bytes > limits.max_table_bytes ? TooManyBytes(limits) : sink.Write(bytes);
  }));
  return sink.Close();
}

}  // namespace

ByteSinkPtr MakeTarSink(OpenMember open) { return std::make_unique<TarSink>(std::move(open)); }

absl::StatusOr<ZipArchive> ZipArchive::Open(std::string_view bytes, const TableLimits& limits,
                                            Work& work) {
  ZipArchive opened(bytes, limits, work);
  RB_ASSIGN_OR_RETURN(ArchivePass zip, PassOverZip(bytes));
  while (true) {
    RB_RETURN_IF_ERROR(work.Check());
    RB_ASSIGN_OR_RETURN(std::optional<std::string> name, zip.NextFile());
    if (!name) return opened;
    if (!name->starts_with("__MACOSX/") && !name->ends_with(".DS_Store"))
      opened.file_names_.push_back(*std::move(name));
  }
}

bool ZipArchive::Has(const std::string& name) const {
  return std::ranges::any_of(
      file_names_, [&](const std::string& each) { return absl::EqualsIgnoreCase(each, name); });
}

absl::Status ZipArchive::Extract(const std::string& name, ByteSink& sink) {
  RB_ASSIGN_OR_RETURN(ArchivePass zip, PassOverZip(bytes_));
  for (std::optional<std::string> found; !found || !absl::EqualsIgnoreCase(*found, name);) {
    RB_ASSIGN_OR_RETURN(found, zip.NextFile());
    if (!found) return InvalidArgument("the workbook is damaged: it lacks {}", Quoted(name));
  }
  return Inflate(zip, name, *limits_, *work_, inflated_bytes_, sink);
}

absl::Status ZipArchive::ExtractAll(const OpenMember& open) {
  RB_ASSIGN_OR_RETURN(ArchivePass zip, PassOverZip(bytes_));
  while (true) {
    RB_ASSIGN_OR_RETURN(const std::optional<std::string> name, zip.NextFile());
    if (!name) return absl::OkStatus();
    RB_ASSIGN_OR_RETURN(const ByteSinkPtr file, open(*name, zip.IsFileEmpty()));
    if (file == nullptr) continue;
    RB_RETURN_IF_ERROR(
        InMember(*name, Inflate(zip, *name, *limits_, *work_, inflated_bytes_, *file)));
  }
}

}  // namespace rankbound

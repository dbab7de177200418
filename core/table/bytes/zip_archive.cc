#include "core/table/bytes/zip_archive.h"

#include <zip.h>

#include "core/table/errors.h"

namespace rankbound {

ZipArchive::ZipArchive(zip* archive, const TableLimits& limits, Work& work)
    : archive_(archive, zip_discard), limits_(&limits), work_(&work) {}

absl::StatusOr<ZipArchive> ZipArchive::Open(std::string_view bytes, const TableLimits& limits,
                                            Work& work) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  zip_t* archive = zip_open_from_source(source, ZIP_RDONLY, nullptr);
  if (archive == nullptr) {
    zip_source_free(source);
    return InvalidArgument("the workbook or zip file is damaged or cut short");
  }
  return ZipArchive(archive, limits, work);
}

bool ZipArchive::Has(const std::string& name) const {
  return zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE) >= 0;
}

std::vector<std::string> ZipArchive::FileNames() const {
  std::vector<std::string> names;
  const zip_int64_t count = zip_get_num_entries(archive_.get(), 0);
  for (zip_int64_t index = 0; index < count; ++index) {
    const char* found = zip_get_name(archive_.get(), index, 0);
    const std::string_view name = found != nullptr ? found : "/";
    if (!name.ends_with('/') && !name.starts_with("__MACOSX/") && !name.ends_with(".DS_Store")) {
      names.emplace_back(name);
    }
  }
  return names;
}

absl::Status ZipArchive::Extract(const std::string& name, ByteSink& sink) {
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen(archive_.get(), name.c_str(), ZIP_FL_NOCASE), zip_fclose);
  const auto unreadable = [&](const char* reason) {
    return InvalidArgument("{} in the workbook or zip file cannot be read: {}", Quoted(name),
                           reason);
  };
  if (file == nullptr) return unreadable(zip_strerror(archive_.get()));
  std::string buffer(64 << 10, '\0');
  while (true) {
    RB_RETURN_IF_ERROR(work_->Check());
    const zip_int64_t size = zip_fread(file.get(), buffer.data(), buffer.size());
    if (size < 0) return unreadable(zip_file_strerror(file.get()));
    if (size == 0) return sink.Close();
    inflated_bytes_ += size;
    if (inflated_bytes_ > limits_->max_table_bytes) return TooManyBytes(*limits_);
    RB_RETURN_IF_ERROR(sink.Write({buffer.data(), static_cast<size_t>(size)}));
  }
}

}  // namespace rankbound

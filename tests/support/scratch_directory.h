#ifndef RANKBOUND_TESTS_SUPPORT_SCRATCH_DIRECTORY_H_
#define RANKBOUND_TESTS_SUPPORT_SCRATCH_DIRECTORY_H_

#include <cstdlib>
#include <filesystem>
#include <string>

namespace rankbound {

// A new, empty directory that is removed with all that it holds.
class ScratchDirectory {
 public:
  ScratchDirectory() {
    if (mkdtemp(path_.data()) == nullptr) std::abort();
  }
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory() { std::filesystem::remove_all(path_); }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "rankbound-test-XXXXXX";
};

}  // namespace rankbound

#endif  // RANKBOUND_TESTS_SUPPORT_SCRATCH_DIRECTORY_H_

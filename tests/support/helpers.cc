#include "tests/support/helpers.h"

#include <filesystem>
#include <fstream>

namespace rankbound {

std::string ReadTestData(std::string_view relative_path) {
  const auto path = std::filesystem::path(RANKBOUND_TEST_DATA) / relative_path;
  std::string bytes(std::filesystem::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

}  // namespace rankbound

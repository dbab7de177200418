#ifndef RANKBOUND_CORE_TABLE_COLUMNS_DICTIONARY_H_
#define RANKBOUND_CORE_TABLE_COLUMNS_DICTIONARY_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rankbound {

// Numbers distinct texts in order of arrival. Unlike a map from text to code, it holds each text
// once, which halves the memory of an id column.
class Dictionary {
 public:
  uint32_t Intern(std::string_view text);

  const std::vector<std::string>& values() const { return values_; }
  // Leaves the dictionary empty.
  std::vector<std::string> TakeValues();
  size_t bytes() const;

 private:
  static constexpr uint32_t kFree = UINT32_MAX;
  struct Slot {
    uint32_t hash = 0;
    uint32_t code = kFree;
  };
  void Grow();

  std::vector<Slot> slots_;  // Open addressing; a power of two, at most half full.
  std::vector<std::string> values_;
  size_t text_bytes_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_COLUMNS_DICTIONARY_H_

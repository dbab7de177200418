#include "core/table/columns/dictionary.h"

#include <algorithm>
#include <utility>

#include "absl/hash/hash.h"

namespace rankbound {

uint32_t Dictionary::Intern(std::string_view text) {
  if (2 * values_.size() >= slots_.size()) Grow();
  const auto hash = static_cast<uint32_t>(absl::Hash<std::string_view>()(text));
  for (size_t place = hash;; ++place) {
    Slot& slot = slots_[place & (slots_.size() - 1)];
    if (slot.code == kFree) {
      slot = {hash, static_cast<uint32_t>(values_.size())};
      values_.emplace_back(text);
      text_bytes_ += text.size();
      return slot.code;
    }
    if (slot.hash == hash && values_[slot.code] == text) return slot.code;
  }
}

void Dictionary::Grow() {
  std::vector<Slot> larger(std::max<size_t>(16, 2 * slots_.size()));
  for (const Slot& slot : slots_) {
    if (slot.code == kFree) continue;
    size_t place = slot.hash;
    while (larger[place & (larger.size() - 1)].code != kFree) ++place;
    larger[place & (larger.size() - 1)] = slot;
  }
  slots_ = std::move(larger);
}

std::vector<std::string> Dictionary::TakeValues() {
  return std::move(std::exchange(*this, Dictionary()).values_);
}

size_t Dictionary::bytes() const {
  return slots_.size() * sizeof(Slot) + values_.capacity() * sizeof(std::string) + text_bytes_;
}

}  // namespace rankbound

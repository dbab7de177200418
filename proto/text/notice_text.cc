#include "proto/text/notice_text.h"

#include <algorithm>

namespace rankbound {

std::string PlainText(const v1::Notice& notice) {
  return SpelledText(notice, [](const v1::NoticePart& part) { return part.text(); });
}

std::string SpelledText(const v1::Notice& notice,
                        absl::FunctionRef<std::string(const v1::NoticePart&)> spell_field) {
  std::string text;
  for (const v1::NoticePart& part : notice.parts()) {
    text += part.field().empty() ? part.text() : spell_field(part);
  }
  return text;
}

bool NamesAField(const v1::Notice& notice) {
  return std::any_of(notice.parts().begin(), notice.parts().end(),
                     [](const v1::NoticePart& part) { return !part.field().empty(); });
}

}  // namespace rankbound

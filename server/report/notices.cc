#include "server/report/notices.h"

#include <algorithm>

#include "core/base/status.h"

namespace rankbound::server {
namespace {

constexpr std::string_view kLimitPrefix = "limits.";

// The name in backticks at the start of `text`, without them. Empty if there is none.
std::string_view LeadingName(std::string_view text) {
  if (!text.starts_with('`')) return {};
  const size_t end = text.find_first_not_of(kOptionCharacters, 1);
  return end != std::string_view::npos && text[end] == '`' ? text.substr(1, end - 1) : "";
}

void AddWords(std::string_view words, v1::Notice& notice) {
  if (words.empty()) return;
  if (notice.parts().empty() || !notice.parts().rbegin()->field().empty()) notice.add_parts();
  notice.mutable_parts()->rbegin()->mutable_text()->append(words);
}

void AddName(std::string_view name, v1::Notice& notice) {
  if (name.starts_with(kLimitPrefix)) {
    std::string flag = "--" + std::string(name.substr(kLimitPrefix.size()));
    std::replace(flag.begin(), flag.end(), '_', '-');
    return AddWords(flag, notice);
  }
  const size_t equals = name.find('=');
  v1::NoticePart& part = *notice.add_parts();
  part.set_text("`" + std::string(name) + "`");
  part.set_field(std::string(name.substr(0, equals)));
  if (equals != std::string_view::npos) part.set_value(std::string(name.substr(equals + 1)));
}

}  // namespace

v1::Notice NoticeOf(std::string_view message) {
  v1::Notice notice;
  size_t words_start = 0;
  bool in_quotes = false;
  for (size_t place = 0; place < message.size(); ++place) {
    if (message[place] == '"') in_quotes = !in_quotes;
    const std::string_view name = in_quotes ? "" : LeadingName(message.substr(place));
    if (name.empty()) continue;
    AddWords(message.substr(words_start, place - words_start), notice);
    AddName(name, notice);
    place += name.size() + 1;
    words_start = place + 1;
  }
  AddWords(message.substr(words_start), notice);
  return notice;
}

}  // namespace rankbound::server

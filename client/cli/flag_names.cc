#include "client/cli/flag_names.h"

#include "absl/strings/str_replace.h"
#include "client/cpp/errors.h"
#include "proto/text/notice_text.h"

namespace rankbound::cli {

std::string FlagNames::Spell(const v1::Notice& notice) const {
  return SpelledText(notice, [this](const v1::NoticePart& part) { return SpellField(part); });
}

std::string FlagNames::Spell(const absl::Status& status) const {
  const std::optional<v1::Notice> notice = client::NoticeOf(status);
  return notice.has_value() ? Spell(*notice) : std::string(status.message());
}

std::string FlagNames::SpellAdvice(std::string_view text) const {
  std::vector<std::pair<std::string, std::string>> flags;
  flags.reserve(usages_.size());
  for (const auto& [field, usage] : usages_) flags.emplace_back('`' + field + '`', FlagOf(usage));
  return absl::StrReplaceAll(std::string(text), flags);
}

std::string FlagNames::SpellHelp(const std::string& comment) const {
  return absl::StrReplaceAll(SpellAdvice(comment), {{"`", ""}});
}

std::string FlagNames::SpellField(const v1::NoticePart& part) const {
  const auto found = usages_.find(part.field());
  if (found == usages_.end()) return part.text();
  const std::string& usage = found->second;
  std::string flag = FlagOf(usage);
  if (as_keys_)
    return '"' + flag.substr(2) + (part.value().empty() ? "" : ": " + part.value()) + '"';
  const bool is_switch = flag == usage;
  if (is_switch || part.value().empty()) return flag;
  if (usage.ends_with(" yes|no")) return flag + (part.value() == "true" ? " yes" : " no");
  return flag + " " + part.value();
}

}  // namespace rankbound::cli

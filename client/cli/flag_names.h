#ifndef RANKBOUND_CLIENT_CLI_FLAG_NAMES_H_
#define RANKBOUND_CLIENT_CLI_FLAG_NAMES_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "rankbound/v1/notice.pb.h"

namespace rankbound::cli {

// Writes the request fields that the server's errors and warnings name as this program's flags.
class FlagNames {
 public:
  // `usage` is the flag and the name of its value, such as "--label COL". Of two fields that share
  // a name, such as settings.loss and bound_options.loss, messages mean the first.
  void Add(const std::string& field, const std::string& usage) {
    usages_.try_emplace(field, usage);
  }
  // Takes from `others` the fields that have no flag here.
  void FillFrom(const FlagNames& others) {
    usages_.insert(others.usages_.begin(), others.usages_.end());
  }

  // Such as "max-weight: 10" in place of "--max-weight 10".
  void SpellAsKeys() { as_keys_ = true; }

  std::string Spell(const v1::Notice& notice) const;
  // The message of a failed call.
  std::string Spell(const absl::Status& status) const;
  // Advice within a result, which names fields in backticks.
  std::string SpellAdvice(std::string_view text) const;
  // The same for a comment of the protos, which loses its other backticks too.
  std::string SpellHelp(const std::string& comment) const;

  template <typename Response>
  std::vector<std::string> SpellWarnings(const Response& response) const {
    // The runs that an earlier release stored have no details.
    if (response.warning_details().empty())
      return {response.warnings().begin(), response.warnings().end()};
    std::vector<std::string> warnings;
    for (const v1::Notice& notice : response.warning_details()) warnings.push_back(Spell(notice));
    return warnings;
  }

 private:
  std::string SpellField(const v1::NoticePart& part) const;

  std::map<std::string, std::string> usages_;
  bool as_keys_ = false;
};

// "--label" of "--label COL".
inline std::string FlagOf(const std::string& usage) { return usage.substr(0, usage.find(' ')); }

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_FLAG_NAMES_H_

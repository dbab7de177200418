#ifndef RANKBOUND_CLIENT_CLI_FLAG_NAMES_H_
#define RANKBOUND_CLIENT_CLI_FLAG_NAMES_H_

#include <map>
#include <string>

#include "absl/status/status.h"
#include "rankbound/v1/notice.pb.h"

namespace rankbound::cli {

// Writes the request fields that the server's errors and warnings name as this program's flags.
class FlagNames {
 public:
  // `usage` is the flag and the name of its value, such as "--label COL". It replaces any earlier
  // one for `field`.
  void Add(const std::string& field, const std::string& usage) { usages_[field] = usage; }
  // Takes from `others` the fields that have no flag here.
  void FillFrom(const FlagNames& others) {
    usages_.insert(others.usages_.begin(), others.usages_.end());
  }

  std::string Spell(const v1::Notice& notice) const;
  // The message of a failed call.
  std::string Spell(const absl::Status& status) const;

 private:
  std::string SpellField(const v1::NoticePart& part) const;

  std::map<std::string, std::string> usages_;
};

// "--label" of "--label COL".
inline std::string FlagOf(const std::string& usage) { return usage.substr(0, usage.find(' ')); }

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_FLAG_NAMES_H_

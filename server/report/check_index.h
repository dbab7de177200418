#ifndef RANKBOUND_SERVER_REPORT_CHECK_INDEX_H_
#define RANKBOUND_SERVER_REPORT_CHECK_INDEX_H_

#include <map>
#include <string>
#include <vector>

namespace rankbound::server {

// Texts that the checks of a plan may share. Each is kept once, with the checks that have it.
class CheckIndex {
 public:
  struct Entry {
    std::string text;
    std::vector<int> checks;  // Their places in the plan, from 0.
  };

  // Checks must come in their order. Returns whether the text is new.
  bool Add(const std::string& text, int check);

  // In the order in which they first came.
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
  std::map<std::string, size_t> places_;
};

// Such as "check 2" or "checks 1 to 4, 6 and 7", for places that are counted from 0.
std::string ChecksText(const std::vector<int>& checks);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_CHECK_INDEX_H_

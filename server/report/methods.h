#ifndef RANKBOUND_SERVER_REPORT_METHODS_H_
#define RANKBOUND_SERVER_REPORT_METHODS_H_

#include <set>
#include <string>

#include "server/report/page.h"

namespace google::protobuf {
class Message;
}

namespace rankbound::server {

// Adds the id of every method that a result, or any part of it, names.
void CollectMethods(const google::protobuf::Message& result, std::set<std::string>& ids);

// A paragraph on those methods, fit for a paper's methods section, and its references.
void AddMethodSection(const std::set<std::string>& ids, Page& page);

// A whole page on one result.
template <typename Response>
std::string PageOn(const std::string& title, const Response& response,
                   void (*add_result)(const Response&, Page&)) {
  Page page(title);
  add_result(response, page);
  std::set<std::string> methods;
  CollectMethods(response, methods);
  AddMethodSection(methods, page);
  return std::move(page).Finish(response.input().report_time());
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_METHODS_H_

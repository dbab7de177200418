#ifndef RANKBOUND_TESTS_SERVER_REPORT_TEXT_FORMAT_H_
#define RANKBOUND_TESTS_SERVER_REPORT_TEXT_FORMAT_H_

#include <google/protobuf/text_format.h>

#include <string>

#include "tests/support/helpers.h"

namespace rankbound::server {

// A message written in protobuf's text format.
template <typename Message>
Message FromText(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message;
}

}  // namespace rankbound::server

#endif  // RANKBOUND_TESTS_SERVER_REPORT_TEXT_FORMAT_H_

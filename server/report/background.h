#ifndef RANKBOUND_SERVER_REPORT_BACKGROUND_H_
#define RANKBOUND_SERVER_REPORT_BACKGROUND_H_

#include <string>
#include <vector>

#include "rankbound/v1/evaluation.pb.h"
#include "server/report/page.h"

namespace rankbound::server {

// What a report gives on any result, whatever was asked. Results on the same rows share most of it.
struct Background {
  struct Input {
    std::string heading;
    TextRows facts;  // As InputFacts gives them.
  };

  std::vector<CaptionedPlot> curves;
  std::vector<std::string> assumptions;
  std::vector<std::string> notes;
  std::vector<Input> inputs;
};

// Rows of a name and a value, the file's first. `rows` says how many there are.
TextRows InputFacts(const v1::InputSummary& input, const std::string& rows);

void AddBackground(const Background& background, Page& page);

// That of each check of a plan, in their order. What several have in common stands once, with the
// numbers of the checks that it is about.
void AddSharedBackground(const std::vector<Background>& of_checks, Page& page);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_BACKGROUND_H_

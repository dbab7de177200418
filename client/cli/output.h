#ifndef RANKBOUND_CLIENT_CLI_OUTPUT_H_
#define RANKBOUND_CLIENT_CLI_OUTPUT_H_

#include <string>
#include <string_view>

#include "proto/text/view_text.h"
#include "rankbound/v1/view.pb.h"

namespace rankbound::cli {

// Results, to standard output. These throw Failure if they cannot be written.
void Print(std::string_view text);
void PrintLine(std::string_view line = "");
void PrintTable(const v1::TextTable& table);

// The summary of a run, a model or a monitor, and all that its view has to say.
template <typename Resource>
void PrintView(const std::string& summary, const Resource& resource) {
  PrintLine(OnOneLine(summary));
  Print(SectionsAsText(resource.view().sections()));
}

// One row for each data set, run, model or monitor: its name, its overview and when it was created.
template <typename Resources>
void PrintOverviews(const Resources& resources) {
  v1::TextTable table;
  table.add_headings("Name");
  if (!resources.empty())
    table.mutable_headings()->MergeFrom(resources[0].view().overview().headings());
  table.add_headings("Created (UTC)");
  for (const auto& resource : resources) {
    const v1::TextTable& overview = resource.view().overview();
    v1::TextRow& row = *table.add_rows();
    row.add_cells(resource.name());
    row.mutable_cells()->MergeFrom(overview.rows(0).cells());
    row.add_cells(TimeAsText(resource.create_time()));
  }
  PrintTable(table);
}

// To standard error.
void Warn(std::string_view warning);

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_OUTPUT_H_

#include "server/report/dataset_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/rounding.h"
#include "server/report/text_layout.h"

namespace rankbound::server {

v1::View BriefViewOf(const v1::Dataset& dataset) {
  v1::View view;
  *view.mutable_overview() =
      HeadedTable({{"Rows", "Columns", "Bytes"},
                   {WithCommas(dataset.row_count()), WithCommas(dataset.column_count()),
                    WithCommas(dataset.size_bytes())}});
  return view;
}

v1::View ViewOf(const v1::Dataset& dataset) {
  v1::View view = BriefViewOf(dataset);
  AddSection("",
             FactTable({{"name", dataset.name()},
                        {"rows", WithCommas(dataset.row_count())},
                        {"columns", fmt::to_string(fmt::join(dataset.columns(), ", "))},
                        {"bytes", WithCommas(dataset.size_bytes())},
                        {"digest", dataset.digest()},
                        {"created", TimeAsText(dataset.create_time())}}),
             *view.mutable_sections());
  return view;
}

}  // namespace rankbound::server

#include "server/app/table/table_input.h"

#include "core/base/status.h"
#include "rankbound/v1/dataset.pb.h"
#include "server/app/common/collection.h"
#include "server/app/table/table_options.h"

namespace rankbound::server {

absl::StatusOr<TableOptions> OptionsOf(const v1::TableInput& input, const Backend& backend) {
  v1::TableOptions merged;
  if (!input.dataset().empty()) {
    RB_ASSIGN_OR_RETURN(
        const v1::Dataset dataset,
        Collection<v1::Dataset>(backend.resources, "datasets").Get(input.dataset()));
    merged = dataset.options();
  }
  merged.MergeFrom(input.options());
  return FromProto(merged);
}

v1::TableInput ReadLike(const v1::TableInput& first, const v1::TableInput& second) {
  v1::TableInput input;
  input.set_dataset(second.dataset());
  input.set_file_name(second.file_name());
  *input.mutable_options() = first.options();
  input.mutable_options()->MergeFrom(second.options());
  return input;
}

absl::Status VisitBytes(const v1::TableInput& input, const Backend& backend, ByteVisitor visit) {
  if (input.dataset().empty()) return visit(input.data());
  if (!input.data().empty()) {
    return InvalidArgument("the table has both data and a dataset; send one of them");
  }
  const Collection<v1::Dataset> datasets(backend.resources, "datasets");
  RB_ASSIGN_OR_RETURN(const v1::Dataset dataset, datasets.Get(input.dataset()));
  return datasets.ReadContent(dataset.name(), visit, dataset.digest());
}

}  // namespace rankbound::server

#include "server/app/drift/compared_table.h"

#include <string_view>
#include <utility>

#include "core/base/status.h"
#include "server/app/common/conversions.h"
#include "server/app/table/table_input.h"

namespace rankbound::server {
namespace {

// A list of columns is about both tables, and one of them may lack some.
std::vector<std::string> NamesIn(const Header& header,
                                 const google::protobuf::RepeatedPtrField<std::string>& names) {
  std::vector<std::string> present(names.begin(), names.end());
  std::erase_if(present, [&](const std::string& name) { return !header.Has(name); });
  return present;
}

}  // namespace

absl::Status ComparedTableReader::Placed(const absl::Status& status) const {
  if (status.ok() || !is_baseline_) return status;
  return {status.code(), "in `baseline`: " + std::string(status.message())};
}

absl::Status ComparedTableReader::Start() {
  v1::TableInput input;
  input.set_dataset(InputOf(request_).dataset());
  *input.mutable_options() = request_.table().options();
  if (is_baseline_) input.mutable_options()->MergeFrom(request_.baseline().options());
  RB_ASSIGN_OR_RETURN(TableOptions options, OptionsOf(input, backend_));
  if (!request_.grade_column().empty()) options.category_columns.push_back(request_.grade_column());
  reader_.emplace(
      std::move(options), [this](ColumnBinder& binder) { return Bind(binder); }, backend_, work_);
  if (request_.report()) digest_.emplace();
  return absl::OkStatus();
}

absl::Status ComparedTableReader::Bind(ColumnBinder& binder) {
  const Header& header = read_.header = binder.header();
  for (const std::string& name : {request_.score(), request_.grade_column()}) {
    if (!name.empty()) RB_RETURN_IF_ERROR(header.Find(name).status());
  }
  RB_ASSIGN_OR_RETURN(read_.subject, binder.BindIfNamed(request_.subject(), ReadAs::kHash));
  if (header.Has(request_.weight())) {
    RB_ASSIGN_OR_RETURN(read_.weight, binder.BindIfNamed(request_.weight(), ReadAs::kNumber));
  }
  const std::vector<std::string> ignored = NamesIn(header, request_.ignore());
  if (ignored.size() + binder.requests().size() >= header.size())
    return InvalidArgument("no column is left to compare; name fewer columns in `ignore`");
  RB_ASSIGN_OR_RETURN(read_.features, binder.BindTheRest(ignored));
  const Slot first_watched = binder.requests().size();
  RB_RETURN_IF_ERROR(read_.watch.Bind({.subjects = read_.subject || request_.independent_rows(),
                                       .folds = true,
                                       .repeats = true,
                                       .weights = !request_.weight().empty(),
                                       .counts = true,
                                       .split = true,
                                       .ordinary = NamesIn(header, request_.feature()),
                                       .left_out = ignored},
                                      read_.features, {}, binder));
  read_.watched.clear();
  for (Slot slot = first_watched; slot < binder.requests().size(); ++slot)
    read_.watched.push_back(slot);
  return absl::OkStatus();
}

absl::Status ComparedTableReader::Add(const v1::DriftRequest& message) {
  const v1::TableInput& piece = InputOf(message);
  if (piece.data().empty() && piece.dataset().empty()) return absl::OkStatus();
  if (!reader_) RB_RETURN_IF_ERROR(Placed(Start()));
  return Placed(VisitBytes(piece, backend_, [this](std::string_view bytes) {
    if (digest_) digest_->Add(bytes);
    return reader_->Feed(bytes);
  }));
}

absl::StatusOr<ComparedTable> ComparedTableReader::Finish() {
  if (!reader_) {
    return is_baseline_ ? InvalidArgument("`baseline` is empty; give the rows to compare with")
                        : InvalidArgument("the input is empty; send a table");
  }
  absl::StatusOr<RoleTable> table = reader_->Finish();
  RB_RETURN_IF_ERROR(Placed(table.status()));
  if (table->row_count == 0) return Placed(InvalidArgument("the table has no rows"));
  read_.table = *std::move(table);
  const v1::TableInput& named = InputOf(request_);
  read_.input.set_source(named.dataset().empty() ? named.file_name() : named.dataset());
  read_.input.set_dropped_rows(read_.table.dropped_rows);
  if (digest_) {
    read_.input.set_digest(digest_->Finish());
    *read_.input.mutable_report_time() = ToProto(backend_.now());
  }
  return std::move(read_);
}

}  // namespace rankbound::server

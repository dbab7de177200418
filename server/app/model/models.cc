#include "server/app/model/models.h"

#include <string>

#include "core/base/status.h"
#include "proto/text/json_writer.h"
#include "server/app/model/enum_table.h"
#include "server/app/model/model_description.h"
#include "server/app/model/model_store.h"
#include "server/app/model/onnx/onnx_export.h"
#include "server/report/model_report.h"

namespace rankbound::server {
namespace {

absl::StatusOr<v1::Model> Described(absl::StatusOr<v1::Model> model, const Backend& backend) {
  if (model.ok()) DescribeWhole(*model, backend);
  return model;
}

}  // namespace

Models::Models(const Backend& backend) : backend_(backend) {}

Models::~Models() = default;

absl::StatusOr<v1::Model> Models::Get(const v1::GetModelRequest& request) {
  return DescribeModel(request, backend_);
}

absl::StatusOr<v1::ListModelsResponse> Models::List(const v1::ListModelsRequest& request,
                                                    Work& work) {
  v1::ListModelsResponse response;
  RB_ASSIGN_OR_RETURN(*response.mutable_next_page_token(),
                      ModelStore(backend_).List(request.page_size(), request.page_token(), work,
                                                *response.mutable_models()));
  for (v1::Model& model : *response.mutable_models()) DescribeBriefly(model, backend_);
  return response;
}

absl::Status Models::Delete(const v1::DeleteModelRequest& request) {
  return ModelStore(backend_).Delete(request.name());
}

absl::StatusOr<v1::Model> Models::Import(RequestStream<v1::ImportModelRequest>& requests,
                                         Work& work) {
  const ModelStore store(backend_);
  const v1::ImportModelRequest& first = requests.first();
  RB_ASSIGN_OR_RETURN(const auto earlier, store.FindByRequestId(first.request_id()));
  if (earlier.has_value()) return Described(*earlier, backend_);
  const std::string id = first.model_id().empty() ? FreshId() : first.model_id();
  RB_RETURN_IF_ERROR(store.Name(id).status());
  std::string json;
  RB_RETURN_IF_ERROR(requests.ForEach([&](const v1::ImportModelRequest& request) {
    if (std::ssize(json) + std::ssize(request.data()) > kLargestModelFile) {
      return ResourceExhausted("a model file may hold at most {} MiB", kLargestModelFile >> 20);
    }
    RB_RETURN_IF_ERROR(work.Reserve(2 * request.data().size(), "the model file"));
    json += request.data();
    return absl::OkStatus();
  }));
  RB_ASSIGN_OR_RETURN(LoadedModel loaded, ParseModelFile(json, work));
  NewContent content = backend_.resources.StartContent();
  RB_ASSIGN_OR_RETURN(v1::Model model, store.Prepare(id, std::move(loaded), content));
  model.set_certificate_imported(model.has_certificate());
  model.set_summary(SummaryOf(model));
  RB_RETURN_IF_ERROR(work.Check());
  return Described(store.Create(model, first.request_id(), &content), backend_);
}

absl::Status Models::Export(const v1::ExportModelRequest& request,
                            ResponseSink<v1::ExportModelResponse> send) {
  constexpr size_t kPieceBytes = 1 << 20;
  constexpr EnumTable<bool, 2> kIsOnnxTable = {"the format", {false, true}};
  RB_ASSIGN_OR_RETURN(const bool is_onnx, kIsOnnxTable.FindOrFirst(request.format()));
  Work work(nullptr, backend_.memory);
  RB_ASSIGN_OR_RETURN(const LoadedModel loaded, ModelStore(backend_).Load(request.name(), work));
  if (is_onnx) RB_RETURN_IF_ERROR(CheckCanRun(loaded, "write an ONNX graph"));
  RB_RETURN_IF_ERROR(work.Reserve(8 * loaded.file.ByteSizeLong(), "the model file"));
  const std::string bytes = is_onnx ? OnnxOf(loaded) : ToJson(loaded.file) + "\n";
  for (size_t start = 0; start < bytes.size(); start += kPieceBytes) {
    v1::ExportModelResponse piece;
    piece.set_data(bytes.substr(start, kPieceBytes));
    RB_RETURN_IF_ERROR(send(piece));
  }
  return absl::OkStatus();
}

}  // namespace rankbound::server

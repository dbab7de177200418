#ifndef RANKBOUND_SERVER_APP_MODEL_MODEL_STORE_H_
#define RANKBOUND_SERVER_APP_MODEL_MODEL_STORE_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "rankbound/v1/model.pb.h"
#include "server/app/common/backend.h"
#include "server/app/common/collection.h"
#include "server/app/model/model_file.h"

namespace rankbound::server {

struct Certified;

// Stored models. A model's record holds its certificate and the notes on it, which Certify may
// replace; its content is the rest of the model file, which never changes. Thread-safe.
class ModelStore : public Collection<v1::Model> {
 public:
  explicit ModelStore(const Backend& backend)
      : Collection(backend.resources, "models"), backend_(backend) {}

  // Writes the content and returns the record, for the caller to commit together.
  absl::StatusOr<v1::Model> Prepare(std::string_view id, LoadedModel loaded,
                                    NewContent& content) const;

  // The whole file, certificate included.
  absl::StatusOr<LoadedModel> Load(std::string_view name, Work& work) const;

  absl::Status ReplaceCertificate(std::string_view name, const Certified& certified,
                                  v1::CertificateNotes notes) const;

 private:
  const Backend& backend_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_MODEL_STORE_H_

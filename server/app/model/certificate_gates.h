#ifndef RANKBOUND_SERVER_APP_MODEL_CERTIFICATE_GATES_H_
#define RANKBOUND_SERVER_APP_MODEL_CERTIFICATE_GATES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/certify/certificate.h"
#include "core/model/calibration.h"
#include "rankbound/v1/certificate.pb.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/common/gates.h"
#include "server/app/model/enum_table.h"

namespace rankbound::server {

// The gates of a run or of a call to Certify.
class CertificateGates {
 public:
  // Refuses a figure that is unknown, or that needs what such a request cannot give.
  template <typename Request>
  static absl::StatusOr<CertificateGates> Of(const Request& request) {
    return Of(IfSet(request.has_at_least(), request.at_least()), request.require(),
              IfSet(request.has_threshold(), request.threshold()));
  }

  // The certificate is about the scores with their sign changed.
  void TurnThreshold() { threshold_ = -threshold_; }

  // Sets the response's figures and verdict. A gate that nothing guarantees is inconclusive, with a
  // warning that says why, and so is every gate if `certificate` is null.
  template <typename Response>
  absl::Status Judge(const Certificate* certificate, std::optional<Calibration> calibration,
                     Work& work, Response& response) const {
    RB_ASSIGN_OR_RETURN(const v1::Verdict verdict,
                        Judge(certificate, calibration, work, *response.mutable_figures(),
                              *response.mutable_warnings()));
    response.set_verdict(verdict);
    return absl::OkStatus();
  }

 private:
  using Texts = google::protobuf::RepeatedPtrField<std::string>;

  static absl::StatusOr<CertificateGates> Of(std::optional<double> at_least, const Texts& require,
                                             std::optional<double> threshold);
  absl::StatusOr<v1::Verdict> Judge(const Certificate* certificate,
                                    std::optional<Calibration> calibration, Work& work,
                                    google::protobuf::RepeatedPtrField<v1::Figure>& figures,
                                    Texts& warnings) const;

  Gates gates_;
  double threshold_ = 0;
};

// A model's file and its report must not look like a pass if a gate was missed, so the verdicts go
// first among the warnings that stay with its certificate.
void NoteMissedGates(const google::protobuf::RepeatedPtrField<v1::Figure>& figures,
                     v1::CertificateNotes& notes);
std::optional<std::string> MissedGatesOf(const v1::CertificateNotes& notes);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_CERTIFICATE_GATES_H_

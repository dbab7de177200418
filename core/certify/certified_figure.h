#ifndef RANKBOUND_CORE_CERTIFY_CERTIFIED_FIGURE_H_
#define RANKBOUND_CORE_CERTIFY_CERTIFIED_FIGURE_H_

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/certify/certificate.h"
#include "core/figure/registry.h"
#include "core/model/calibration.h"

namespace rankbound {

// A figure of a certified model, for a gate. Its bounds rest on the certificate's rows and
// assumptions, and the lower bound on the AUC is the certificate's own.
class CertifiedFigure {
 public:
  // With a `calibration`, a figure that reads the scores' values and not only their order is about
  // the probabilities. The certificate and `work` must outlive the result.
  static absl::StatusOr<std::unique_ptr<CertifiedFigure>> Of(const Certificate& certificate,
                                                             const FigureKind& kind,
                                                             const FigureTerms& terms,
                                                             std::optional<Calibration> calibration,
                                                             Work& work);

  const Figure& figure() const { return figure_; }

 private:
  std::deque<std::vector<double>> probabilities_;
  std::deque<ScorerEstimate> estimates_;
  std::deque<Scorer> scorers_;
  Figure figure_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_CERTIFIED_FIGURE_H_

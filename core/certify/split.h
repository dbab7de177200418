#ifndef RANKBOUND_CORE_CERTIFY_SPLIT_H_
#define RANKBOUND_CORE_CERTIFY_SPLIT_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/base/work.h"
#include "core/model/examples.h"

namespace rankbound {

inline constexpr std::string_view kSplitMethod = "stratified-split/1";
inline constexpr std::string_view kSubjectSplitMethod = "subject-split/1";
inline constexpr std::string_view kTimeSplitMethod = "time-split/1";

// The procedure behind a certificate. Earlier ones are replayed only to verify what they issued.
inline constexpr int kFirstCertificateVersion = 1;
inline constexpr int kCurrentCertificateVersion = 4;

struct SplitOptions {
  double holdout_share = 0;  // Of each class; below 1.
  double pilot_share = 0;    // Of what is left of each class; below 1.
  uint64_t seed = 0;
  int version = kCurrentCertificateVersion;
};

struct Split {
  RowSet holdout;   // Seen by nothing but the certificate.
  RowSet training;  // All other rows.
  RowSet pilot;     // The training rows that may shape the kernel and the prior.
  RowSet counted;   // Independent training rows outside the pilot: what the training bounds count.
  // With times: the held-out rows are later than `lower`, and the latest is at `upper`.
  std::optional<Interval> period;
};

// A seeded split that looks at labels and subjects only. A share above 0 takes at least one row of
// each class, and `counted` always keeps one; classes too small for that are refused.
//
// With subjects, whole subjects are dealt out. They are held out without regard to their labels,
// since the bound on them needs their mix of classes to be random. Each of the others takes the
// class of one row, picked by a hash of its name, and a counted subject keeps that row.
//
// If the examples have times, the rows or subjects that are later than a cut-off are held out. The
// cut-off is the time of a row, and all rows at that time are training rows.
absl::StatusOr<Split> SplitRows(const Examples& examples, const SplitOptions& options, Work& work);

// Every row, if the sample has both classes. With subjects it keeps the rows that version 1 did:
// those of the class of one drawn row.
absl::StatusOr<RowSet> HoldOutEveryRow(const Examples& examples, uint64_t seed, Work& work);

// The share to hold out unless the caller sets one. On a small table the bound gains more from
// further held-out rows than the model loses. It looks at the class counts or, with subjects, only
// at their number, since the bound on subjects needs their mix of classes to be random.
double DefaultHoldoutShare(const Examples& examples);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_SPLIT_H_

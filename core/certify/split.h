#ifndef RANKBOUND_CORE_CERTIFY_SPLIT_H_
#define RANKBOUND_CORE_CERTIFY_SPLIT_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/examples.h"

namespace rankbound {

inline constexpr std::string_view kSplitMethod = "stratified-split/1";
inline constexpr std::string_view kSubjectSplitMethod = "subject-split/1";

// The procedure behind a certificate. The first is replayed only to verify what it issued.
inline constexpr int kFirstCertificateVersion = 1;
inline constexpr int kCurrentCertificateVersion = 2;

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
};

// A seeded split that looks at labels and subjects only. A share above 0 takes at least one row of
// each class, and `counted` always keeps one; classes too small for that are refused.
//
// With subjects, whole subjects are dealt out. They are held out without regard to their labels,
// since the bound on them needs their mix of classes to be random. Each of the others takes the
// class of one row, picked by a hash of its name, and a counted subject keeps that row.
absl::StatusOr<Split> SplitRows(const Examples& examples, const SplitOptions& options, Work& work);

// Every row, if the sample has both classes. With subjects it keeps the rows that version 1 did:
// those of the class of one drawn row.
absl::StatusOr<RowSet> HoldOutEveryRow(const Examples& examples, uint64_t seed, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_SPLIT_H_

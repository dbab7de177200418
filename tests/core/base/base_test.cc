#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "core/base/digest.h"
#include "core/base/distributions.h"
#include "core/base/logarithms.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/status.h"
#include "core/base/work.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

TEST(Delta, RefusesConfidenceOutsideTheOpenUnitInterval) {
  for (const double confidence : {0.0, 1.0, -0.5, 1e-300, std::nan("")}) {
    EXPECT_THAT(Delta::FromConfidence(confidence), IsRefused("between 0 and 1"));
  }
  EXPECT_THAT(Delta::FromConfidence(99), IsRefused("write 99% as 0.99"));
}

TEST(Kl, InversesMatchReferenceValues) {
  const double radius = std::log(2 / 0.05) / 30;
  EXPECT_NEAR(KlLowerInverse(0.9, radius), 0.69310062, 1e-8);
  EXPECT_NEAR(KlUpperInverse(0.9, radius), 0.98728952, 1e-8);
  EXPECT_EQ(KlUpperInverse(1, radius), 1);
  EXPECT_EQ(KlLowerInverse(0, radius), 0);
}

TEST(Normal, QuantileInvertsTheDistribution) {
  EXPECT_NEAR(NormalQuantile(0.975), 1.959963984540054, 1e-14);
  EXPECT_NEAR(NormalCdf(NormalQuantile(1e-9)), 1e-9, 1e-20);
}

TEST(Random, ShufflesUniformly) {
  Random random(1);
  std::map<std::vector<int>, int> seen;
  for (int draw = 0; draw < 60000; ++draw) {
    std::vector<int> values = {0, 1, 2};
    random.Shuffle(std::span(values));
    ++seen[values];
  }
  ASSERT_EQ(seen.size(), 6U);
  for (const auto& [order, count] : seen) EXPECT_NEAR(count, 10000, 400);
}

TEST(Parallel, RangesCoverEveryIndexOnce) {
  std::vector<int> visits(1001);
  ParallelRanges(visits.size(), 64, [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) ++visits[index];
  });
  EXPECT_THAT(visits, testing::Each(1));
}

TEST(Work, SharesOneBudgetAndReturnsWhatItTook) {
  MemoryBudget budget(100);
  {
    Work first(nullptr, budget);
    Work second(nullptr, budget);
    EXPECT_THAT(first.Reserve(60, "rows"), IsOk());
    EXPECT_THAT(second.Reserve(60, "rows"),
                FailsWith(absl::StatusCode::kResourceExhausted, "`limits.memory_budget`"));
    EXPECT_THAT(second.Borrow(40, "scratch"), IsOk());
    EXPECT_EQ(budget.used(), 60);
  }
  EXPECT_EQ(budget.used(), 0);
}

TEST(Quoted, KeepsMessagesShortAndValid) {
  EXPECT_EQ(Quoted("a\nb"), "\"a\\x0ab\"");
  EXPECT_EQ(Quoted("caf\xE9"), "\"caf\\xe9\"");
  EXPECT_EQ(Quoted(std::string(59, 'x') + "é"), "\"" + std::string(59, 'x') + "...\"");
}

TEST(Digest, IsSha256) {
  EXPECT_EQ(DigestOf("abc"),
            "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace
}  // namespace rankbound

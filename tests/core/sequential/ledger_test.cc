#include "core/sequential/ledger.h"

#include <string>

#include "core/base/random.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

LedgerRow Scored(const std::string& id, Micros time, double score) {
  return {.order = {.time = time, .key = RowKey::OfId(id)},
          .score = score,
          .flags = LedgerRow::kHasScore};
}

LedgerRow Labelled(LedgerRow row, bool positive = true) {
  row.flags |= LedgerRow::kHasLabel | (positive ? LedgerRow::kPositive : 0U);
  return row;
}

LedgerRow LabelOnly(const std::string& id, bool positive = true) {
  return Labelled({.order = {.key = RowKey::OfId(id)}}, positive);
}

// The scores that enter by `now`, those without a label negated.
std::vector<double> Entering(Ledger& ledger, Micros now) {
  std::vector<double> scores;
  while (const LedgerRow* row = ledger.Release(now)) {
    scores.push_back(row->IsEvidence() ? row->score : -row->score);
  }
  return scores;
}

TEST(RowKey, NeverChanges) {
  EXPECT_EQ(RowKey::OfId(""), (RowKey{0x99AA06D3014798D8, 0x6001C324468D497F}));
}

TEST(Ledger, ARowWithoutItsLabelHoldsBackLaterOnesUntilItsWaitEnds) {
  Ledger ledger({.wait = 100}, {});
  ledger.Add({Scored("a", 1, 1), Scored("b", 2, 2), Labelled(Scored("c", 3, 3))}, 10);
  EXPECT_THAT(Entering(ledger, 10), IsEmpty());
  ledger.Add({LabelOnly("a")}, 20);
  EXPECT_THAT(Entering(ledger, 109), ElementsAre(1));
  EXPECT_EQ(ledger.NextDue(), 110);
  EXPECT_THAT(Entering(ledger, 110), ElementsAre(-2, 3));
  EXPECT_EQ(ledger.Add({LabelOnly("b")}, 120).late, 1);
  EXPECT_EQ(ledger.Add({LabelOnly("b")}, 121).duplicates, 1);
}

TEST(Ledger, TakesALabelBeforeItsScore) {
  Ledger ledger({.wait = 100}, {});
  ledger.Add({LabelOnly("a")}, 10);
  ledger.Add({Scored("a", 1, 7)}, 11);
  EXPECT_THAT(Entering(ledger, 11), ElementsAre(7));
}

TEST(Ledger, ReportsConflictsAndKeepsTheFirstVersion) {
  Ledger ledger({.hold = 5, .wait = 100}, {});
  ledger.Add({Labelled(Scored("a", 1, 1))}, 10);
  const auto outcome = ledger.Add({LabelOnly("a", false), Scored("a", 1, 2), LabelOnly("a")}, 11);
  EXPECT_THAT(outcome.conflicts, ElementsAre(RowKey::OfId("a"), RowKey::OfId("a")));
  EXPECT_EQ(outcome.duplicates, 1);
  const LedgerRow* row = ledger.Release(15);
  ASSERT_NE(row, nullptr);
  EXPECT_TRUE(row->score == 1 && row->Is(LedgerRow::kPositive));
}

TEST(Ledger, AnEarlierTimeIsLateButAnEqualOneIsNot) {
  Ledger ledger({}, {});
  ledger.Add({Labelled(Scored("first", 5, 1))}, 10);
  EXPECT_THAT(Entering(ledger, 10), ElementsAre(1));
  EXPECT_EQ(ledger.Add({Labelled(Scored("earlier", 4, 2))}, 11).late, 1);
  for (int row = 0; row < 20; ++row) {
    EXPECT_EQ(ledger.Add({Labelled(Scored(std::to_string(row), 5, 3))}, 12).accepted, 1);
    EXPECT_THAT(Entering(ledger, 12), ElementsAre(3));
  }
}

// 300 rows sorted by score, sent in batches within the hold, and perhaps shuffled first.
std::vector<double> OrderOfEntry(uint32_t needs, size_t batch_size, bool shuffle) {
  std::vector<LedgerRow> rows;
  for (int row = 1; row <= 300; ++row) {
    rows.push_back(Labelled(Scored(std::to_string(row), row * 7 % 10, row), row > 200));
    rows.back().flags |= needs;
    if (rows.back().Is(LedgerRow::kNeedsKey)) rows.back().order.key = {};
  }
  if (shuffle) Random(1).Shuffle(std::span(rows));
  Ledger ledger({.hold = 1000, .wait = 1000, .cohort = 1000}, {});
  Micros now = 100;
  for (size_t at = 0; at < rows.size(); at += batch_size) {
    ledger.Add({rows.data() + at, rows.data() + at + batch_size}, ++now);
  }
  return Entering(ledger, now + 1000);
}

TEST(Ledger, OrderOfEntryIgnoresBatchSizesAndOrder) {
  for (const uint32_t needs : {0U, uint32_t{LedgerRow::kNeedsTime}}) {
    const std::vector<double> reference = OrderOfEntry(needs, 300, true);
    ASSERT_EQ(reference.size(), 300U);
    for (const size_t batch_size : {1, 25, 300}) {
      EXPECT_EQ(OrderOfEntry(needs, batch_size, false), reference);
    }
  }
}

TEST(Ledger, ShufflesRowsThatHaveNoIds) {
  constexpr uint32_t kBare = LedgerRow::kNeedsKey | LedgerRow::kNeedsTime;
  EXPECT_EQ(OrderOfEntry(kBare, 300, false), OrderOfEntry(kBare, 300, true));
  for (const size_t batch_size : {1, 25, 300}) {
    const std::vector<double> order = OrderOfEntry(kBare, batch_size, false);
    double first_half = 0;
    for (int place = 0; place < 150; ++place) first_half += order[place] / 150;
    EXPECT_NEAR(first_half, 150.5, 15);  // Three standard errors.
  }
}

TEST(Ledger, GoesOnFromItsStoredPagesAsIfItHadNeverStopped) {
  constexpr Ledger::Waits kWaits = {.hold = 3, .wait = 20, .cohort = 3};
  Random random(4);
  Ledger ledger(kWaits, {});
  std::vector<std::vector<LedgerRow>> pages;
  for (Micros now = 100; now < 200; ++now) {
    Ledger restored(kWaits, ledger.position());
    for (const auto& page : pages) restored.RestorePage(page);
    std::vector<LedgerRow> batch;
    for (int row = 0; row < 8; ++row) {
      const Micros time = now - static_cast<Micros>(random.Below(25));
      const std::string id = std::to_string(time * 2 + row % 2);
      batch.push_back(row < 4 ? Scored(id, time, static_cast<double>(time)) : LabelOnly(id));
    }
    ASSERT_EQ(restored.Add(batch, now).accepted, ledger.Add(batch, now).accepted);
    pages.emplace_back(ledger.newest_page().begin(), ledger.newest_page().end());
    ASSERT_EQ(Entering(restored, now), Entering(ledger, now));
    ASSERT_EQ(restored.waiting_rows(), ledger.waiting_rows());
  }
}

TEST(Ledger, ForgetsAPageOnlyOnceNothingNeedsIt) {
  Ledger ledger({.wait = 100}, {});
  ledger.Add({Scored("a", 5, 1)}, 10);
  EXPECT_FALSE(ledger.ForgetOldestPage(50));
  Entering(ledger, 110);
  EXPECT_FALSE(ledger.ForgetOldestPage(5));
  EXPECT_TRUE(ledger.ForgetOldestPage(6));
  EXPECT_EQ(ledger.remembered_rows(), 0);
}

}  // namespace
}  // namespace rankbound

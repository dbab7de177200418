#include "core/monitor/monitor_row.h"

#include <gtest/gtest.h>

#include <bit>
#include <string>
#include <utility>
#include <vector>

#include "core/table/id_hash.h"

namespace rankbound {
namespace {

MonitorRow RowWithAScore() { return {.key = {1, 2}, .time = 3, .scores = {0.5, NAN, NAN, NAN}}; }
MonitorRow RowWithALabel() { return {.key = {1, 2}, .label = MonitorRow::Label::kPositive}; }

TEST(StoredRows, PlainRowsKeepTheReleasedForm) {
  MonitorRow row = RowWithAScore();
  row.segment = 7;
  row.has_id = true;
  const std::string released(
      "\1"
      "\1\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0"
      "\3\0\0\0\0\0\0\0"
      "\4\7\0\0"
      "\0\0\0\0\0\0\xe0\x3f",
      37);
  EXPECT_EQ(EncodeRows({&row, 1}), released);
  const MonitorRow read = EncodedRows::From(released).value()[0];
  EXPECT_EQ(read.subject + read.version, 0);
  EXPECT_FALSE(read.has_weight());
}

TEST(StoredRows, TheWiderFormKeepsEveryField) {
  std::vector<MonitorRow> rows = {RowWithAScore(), RowWithAScore(), RowWithALabel()};
  rows[1].scores[2] = 4;
  rows[1].subject = ~uint64_t{0};
  rows[1].weight = 2.5;
  rows[1].version = 9;
  rows[2].score_is_missing = rows[2].weight_is_stated = rows[2].subject_is_a_guess = true;
  const std::string bytes = EncodeRows(rows);
  const EncodedRows read = EncodedRows::From(bytes).value();
  ASSERT_EQ(read.size(), 3);
  EXPECT_FALSE(read[0].has_weight());
  EXPECT_EQ(read[1].scores[2], 4);
  EXPECT_EQ(read[1].subject, rows[1].subject);
  EXPECT_EQ(read[1].weight, 2.5);
  EXPECT_EQ(read[1].version, 9);
  EXPECT_TRUE(read[2].score_is_missing && read[2].has_weight() && read[2].subject_is_a_guess);
  EXPECT_FALSE(EncodedRows::From(bytes + "x").has_value());
}

TEST(StoredRows, TheHashOfASubjectNeverChanges) {
  EXPECT_EQ(std::bit_cast<uint64_t>(IdHash(" AB1")), 0x1a0916d0361c75c);
  EXPECT_EQ(std::bit_cast<uint64_t>(IdHash("7.0")), 0x1bbb4416e08a17d);
}

TEST(JoinedRows, ASubjectOrAWeightComesFromEitherSideButNeverChanges) {
  MonitorRow score = RowWithAScore();
  MonitorRow label = RowWithALabel();
  score.subject = 5;
  label.weight = 20;
  for (auto [known, incoming] : {std::pair(score, label), std::pair(label, score)}) {
    ASSERT_EQ(JoinRow(incoming, false, known), JoinResult::kAdded);
    EXPECT_EQ(known.subject, 5);
    EXPECT_EQ(known.weight, 20);
    EXPECT_EQ(JoinRow(incoming, false, known), JoinResult::kDuplicate);
    EXPECT_EQ(JoinRow({.subject = 6}, true, known), JoinResult::kConflict);
    EXPECT_EQ(JoinRow({.weight_is_stated = true}, true, known), JoinResult::kConflict);
  }
}

TEST(JoinedRows, AGuessedSubjectGivesWayInEitherOrder) {
  MonitorRow score = RowWithAScore();
  MonitorRow label = RowWithALabel();
  score.subject = 5;
  label.subject = 6;
  label.subject_is_a_guess = true;
  for (auto [known, incoming] : {std::pair(score, label), std::pair(label, score)}) {
    ASSERT_EQ(JoinRow(incoming, false, known), JoinResult::kAdded);
    EXPECT_EQ(known.subject, 5);
  }
}

TEST(JoinedRows, AScoreIsMissingOnlyUntilItComes) {
  const MonitorRow missing = {.time = 8, .segment = 2, .score_is_missing = true};
  MonitorRow known;
  EXPECT_EQ(JoinRow(missing, false, known), JoinResult::kAdded);
  EXPECT_EQ(JoinRow(missing, false, known), JoinResult::kDuplicate);
  EXPECT_EQ(known.time, 8);
  EXPECT_EQ(JoinRow(RowWithAScore(), false, known), JoinResult::kAdded);
  EXPECT_EQ(JoinRow(missing, false, known), JoinResult::kDuplicate);
  EXPECT_FALSE(known.score_is_missing);
  EXPECT_EQ(known.time, 3);
}

}  // namespace
}  // namespace rankbound

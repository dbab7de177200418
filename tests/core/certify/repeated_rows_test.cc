#include <cmath>

#include "core/certify/copies.h"
#include "core/certify/row_fingerprint.h"
#include "tests/support/examples.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

using RowMaker = std::function<std::vector<double>(Random&, bool positive)>;

Examples DrawRows(int positives, int negatives, const RowMaker& make, int copies_of_a_positive = 1,
                  uint64_t seed = 1) {
  Random random(seed);
  Points classes[2];
  for (int row = 0; row < positives; ++row)
    classes[0].insert(classes[0].end(), copies_of_a_positive, make(random, true));
  for (int row = 0; row < negatives; ++row) classes[1].push_back(make(random, false));
  return ExamplesOf(classes[0], classes[1]);
}

RowMaker Columns(int fine, int coarse, int levels = 2) {
  return [=](Random& random, bool) {
    std::vector<double> row(fine + coarse);
    for (int column = 0; column < fine + coarse; ++column) {
      row[column] = column < fine ? random.Normal() : static_cast<double>(random.Below(levels));
    }
    return row;
  };
}

// Answers from 1 to 5 that mostly follow one trait, so that a few patterns are very common.
std::vector<double> Questionnaire(Random& random, bool positive) {
  const double trait = 1.5 * random.Normal() + (positive ? 4 : 2);
  std::vector<double> row(10);
  for (double& answer : row)
    answer = std::clamp(std::round(trait + 0.6 * random.Normal()), 1.0, 5.0);
  return row;
}

size_t CopiesIn(const Examples& examples) {
  Work work;
  return UnexplainedCopies(examples, work)->size();
}

TEST(CopiesTest, FindsEveryCopyOfAnOversampledClass) {
  for (const auto& [fine, coarse] : {std::pair{8, 0}, {2, 0}, {1, 4}, {0, 40}}) {
    EXPECT_EQ(CopiesIn(DrawRows(50, 500, Columns(fine, coarse), 10)), 450)
        << fine << ", " << coarse;
  }
  EXPECT_EQ(CopiesIn(DrawRows(300, 600, Columns(3, 0), 2)), 300);
}

TEST(CopiesTest, NamesTheOriginalAndSeesPastFreshRowNumbers) {
  Examples examples = DrawRows(20, 100, Columns(4, 0), 3);
  std::vector<double> numbers(160);
  for (int row = 0; row < 160; ++row) numbers[row] = 1000 + (row * 7) % 160;
  examples.columns.push_back(NumberColumn("index", numbers));
  Work work;
  const std::vector<CopiedRow> copies = *UnexplainedCopies(examples, work);
  ASSERT_EQ(copies.size(), 40);
  EXPECT_EQ(copies[2].row, 4);
  EXPECT_EQ(copies[2].original, 3);
}

TEST(CopiesTest, LeavesRowsThatRepeatByChanceAlone) {
  const RowMaker follow_from_a_postcode = [](Random& random, bool) {
    const double postcode = random.Below(3000);
    return std::vector{postcode, std::sin(postcode), std::sqrt(postcode)};
  };
  const RowMaker mostly_zeros = [](Random& random, bool) {
    std::vector<double> row(30);
    for (double& cell : row) cell = random.Uniform() < 0.04 ? 1 + random.Below(3) : 0;
    return row;
  };
  int table = 0;
  for (const RowMaker& make :
       {Columns(0, 1, 500), Columns(0, 3), Columns(0, 5, 6), Columns(0, 4, 30), Columns(0, 16),
        RowMaker(Questionnaire), follow_from_a_postcode, mostly_zeros}) {
    for (const int rows : {100, 1000, 10'000}) {
      EXPECT_EQ(CopiesIn(DrawRows(rows / 2, 2 * rows, make)), 0) << table << ", " << rows;
    }
    ++table;
  }
}

TEST(CopiesTest, FindsAnOversampledClassAmongCoarseColumns) {
  for (const auto& [columns, levels] : {std::pair{6, 5}, {14, 2}, {7, 4}, {5, 10}}) {
    EXPECT_NEAR(CopiesIn(DrawRows(90, 2900, Columns(0, columns, levels), 32)), 2790, 3) << columns;
  }
}

TEST(CopiesTest, LeavesDefaultRowsAndAClassOfFewPatternsAlone) {
  const RowMaker some_inactive = [](Random& random, bool positive) {
    return !positive && random.Uniform() < 0.4 ? std::vector<double>(8)
                                               : Columns(8, 0)(random, positive);
  };
  EXPECT_EQ(CopiesIn(DrawRows(500, 2500, some_inactive)), 0);
  EXPECT_EQ(CopiesIn(DrawRows(50, 2500, some_inactive, 10)), 450);
  const RowMaker positive_by_rule = [](Random& random, bool positive) {
    std::vector<double> row = Columns(0, 6, 5)(random, positive);
    if (positive) std::fill_n(row.begin(), 4, 5);
    return row;
  };
  EXPECT_EQ(CopiesIn(DrawRows(1500, 1500, positive_by_rule)), 0);
}

TEST(CopiesTest, LeavesTooFewToMoveABoundAlone) {
  Examples examples = DrawRows(3600, 400, Columns(3, 0));
  for (int copies = 1; copies <= 15; ++copies) {
    for (Column& column : examples.columns) column.numbers[100 + copies] = column.numbers[copies];
    EXPECT_EQ(CopiesIn(examples), copies < 15 ? 0 : 15);
  }
}

TEST(CopiesTest, OnlyRowsOfDifferentSubjectsAreCopies) {
  Examples examples = DrawRows(50, 500, Columns(4, 0), 10);
  for (const int rows_a_subject : {10, 5, 1}) {
    std::vector<std::string> names(1000);
    for (int row = 0; row < 1000; ++row) names[row] = std::to_string(row / rows_a_subject);
    examples.subject = TextColumn("subject", names);
    EXPECT_EQ(CopiesIn(examples), 50 * (10 - rows_a_subject));
  }
}

RowOverlap OverlapOf(const Examples& training, const Examples& other) {
  Work work;
  return *OverlapOfTables(training, other, /*may_have_copies=*/false, work);
}

// `other`, with its last `count` rows replaced by those of `training`.
Examples WithRowsOf(const Examples& training, size_t count, Examples other) {
  for (size_t column = 0; column < other.columns.size(); ++column) {
    std::copy_n(training.columns[column].numbers.rbegin(), count,
                other.columns[column].numbers.rbegin());
  }
  return other;
}

TEST(FingerprintTest, KnowsTheSameRowsInAnyOrderAndPrecision) {
  for (const RowMaker& make : {Columns(3, 0), Columns(0, 2)}) {
    const Examples training = DrawRows(100, 100, make);
    Examples saved_again = training;
    std::reverse(saved_again.columns.begin(), saved_again.columns.end());
    std::reverse(saved_again.is_positive.begin(), saved_again.is_positive.end());
    for (Column& column : saved_again.columns) {
      std::reverse(column.numbers.begin(), column.numbers.end());
    }
    EXPECT_TRUE(OverlapOf(training, saved_again).is_same_table);
    for (Column& column : saved_again.columns) {
      for (double& cell : column.numbers) cell = std::round(cell * 1e5) / 1e5;
    }
    const RowOverlap rounded = OverlapOf(training, saved_again);
    EXPECT_TRUE(rounded.is_same_table || rounded.is_mostly_shared);
  }
}

TEST(FingerprintTest, CountsSharedRowsOfSmallAndLargeTables) {
  for (const int rows : {500, 60'000}) {
    const Examples training = DrawRows(rows, rows, Columns(2, 0));
    const Examples fresh = DrawRows(100, 400, Columns(2, 0), 1, /*seed=*/2);
    const RowOverlap most = OverlapOf(training, WithRowsOf(training, 400, fresh));
    EXPECT_TRUE(most.is_mostly_shared && !most.is_same_table);
    EXPECT_NEAR(most.shared_rows, 400, 70);
    const RowOverlap some = OverlapOf(training, WithRowsOf(training, 100, fresh));
    EXPECT_FALSE(some.is_mostly_shared);
    EXPECT_NEAR(some.shared_rows, 100, 35);
  }
}

TEST(FingerprintTest, TakesFreshRowsForFreshHoweverOftenTheyRepeatByChance) {
  for (const RowMaker& make :
       {Columns(3, 0), Columns(0, 2), Columns(0, 10), Columns(0, 3, 12), RowMaker(Questionnaire)}) {
    for (int seed = 2; seed < 12; ++seed) {
      const RowOverlap overlap = OverlapOf(DrawRows(300, 700, make, 1, 100 + seed),
                                           DrawRows(100 * seed, 200 * seed, make, 1, seed));
      EXPECT_FALSE(overlap.is_same_table);
      EXPECT_EQ(overlap.shared_rows, 0);
    }
  }
}

}  // namespace
}  // namespace rankbound

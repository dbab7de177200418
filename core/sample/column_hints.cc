#include "core/sample/column_hints.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"

namespace rankbound {
namespace {

using enum Hint::Kind;
using enum Hint::Strength;
using Words = std::vector<std::string>;

// In lower case: "userID2" has user, id and 2.
Words WordsOf(std::string_view name) {
  Words words;
  char before = ' ';
  for (const char c : name) {
    const bool starts_word = !absl::ascii_isalnum(before) ||
                             (absl::ascii_islower(before) && absl::ascii_isupper(c)) ||
                             absl::ascii_isdigit(before) != absl::ascii_isdigit(c);
    before = c;
    if (!absl::ascii_isalnum(c)) continue;
    if (starts_word) words.emplace_back();
    words.back() += absl::ascii_tolower(c);
  }
  return words;
}

// The lists below have spaces between their words.
bool IsAmong(const std::string& word, std::string_view list) {
  return !word.empty() &&
         (" " + std::string(list) + " ").find(" " + word + " ") != std::string::npos;
}

constexpr char kPeople[] =
    "applicant author borrower buyer child client cust customer donor driver emp employee family "
    "guest household individual member participant patient person player policyholder respondent "
    "speaker student subj subject subscriber user visitor who worker";
constexpr char kPersonalKeys[] = "email iban mail mrn msisdn phone ssn username";
constexpr char kHoldings[] =
    "acc account acct admission animal card cc case claim company contract device encounter "
    "facility "
    "firm hadm loan merchant obligor order policy session stay visit";
constexpr char kShortForPeople[] = "c cus hh p pat pt s sub u usub usubj";
constexpr char kIdTags[] = "id guid identifier uid uuid";
constexpr char kOtherTags[] = "addr address cd code hash key name nbr no nr num number ref token";

// What joins and copies add to the end of a name, beside numbers.
constexpr char kAfterthoughts[] =
    "anon clean curr enc encoded final hashed left masked new old orig raw right str x y";

Words WithoutAfterthoughts(Words words) {
  while (words.size() > 1 &&
         (IsAmong(words.back(), kAfterthoughts) || absl::ascii_isdigit(words.back()[0])))
    words.pop_back();
  return words;
}

// Such as "dataset_split" or "train_test_flag".
bool IsAboutASplit(const Words& words) {
  const auto is_about_it = [](const std::string& word) {
    return IsAmong(word, "split partition train test set dataset flag");
  };
  return std::any_of(words.begin(), words.end(), is_about_it) &&
         std::all_of(words.begin(), words.end(), [&](const std::string& word) {
           return is_about_it(word) ||
                  IsAmong(word, "data group ind indicator label name or sample type val valid");
         });
}

// Cuts a name such as "customerid", whose words are not marked.
Words WithTagApart(Words words) {
  if (words.empty()) return words;
  const std::string last = words.back();
  for (size_t cut = 1; cut < last.size(); ++cut) {
    const std::string noun = last.substr(0, cut);
    const std::string tag = last.substr(cut);
    const bool is_noun =
        IsAmong(noun, kPeople) || IsAmong(noun, kHoldings) || IsAmong(noun, kPersonalKeys);
    if ((is_noun && (IsAmong(tag, kIdTags) || IsAmong(tag, kOtherTags))) ||
        (tag == "id" && IsAmong(noun, kShortForPeople))) {
      words.back() = noun;
      words.push_back(tag);
      break;
    }
  }
  return words;
}

std::optional<Hint> HintOfId(Words words) {
  words = WithTagApart(std::move(words));
  if (words.size() > 1 && IsAmong(words.front(), kIdTags))
    std::rotate(words.begin(), words.begin() + 1, words.end());
  bool has_id_tag = false;
  bool has_tag = false;
  for (; !words.empty() && (IsAmong(words.back(), kIdTags) || IsAmong(words.back(), kOtherTags));
       words.pop_back()) {
    has_id_tag |= IsAmong(words.back(), kIdTags);
    has_tag = true;
  }
  if (words.empty()) return has_id_tag ? std::optional(Hint{kOtherId}) : std::nullopt;
  std::string& noun = words.back();
  if (has_id_tag && noun.ends_with('s') && IsAmong(noun.substr(0, noun.size() - 1), kPeople))
    noun.pop_back();
  const bool is_alone = words.size() == 1;
  const Hint::Strength strength = has_id_tag ? kSure : is_alone ? kLikely : kWeak;
  // "spend_per_customer" and "loan" are amounts.
  if (IsAmong(noun, kPersonalKeys) || (IsAmong(noun, kPeople) && (has_tag || is_alone)) ||
      (IsAmong(noun, kShortForPeople) && has_id_tag && is_alone)) {
    return Hint{kPerson, strength, IsAmong(noun, "email mail phone") && !has_id_tag};
  }
  if (IsAmong(noun, kHoldings) && (has_tag || (is_alone && noun == "account")))
    return Hint{kHolding, strength};
  return has_id_tag ? std::optional(Hint{kOtherId, kWeak}) : std::nullopt;
}

// Whether the letters are one of `starts` or nothing, then `middle`, then one of `ends` or nothing.
bool IsMadeOf(const std::string& letters, std::string_view starts, std::string_view middle,
              std::string_view ends) {
  const size_t place = letters.find(middle);
  if (place == std::string::npos) return false;
  const std::string end = letters.substr(place + middle.size());
  return (place == 0 || IsAmong(letters.substr(0, place), starts)) &&
         (end.empty() || IsAmong(end, ends));
}

std::optional<Hint> HintOfLetters(const std::string& letters) {
  constexpr char kNumbering[] = "s id idx index no nr num number";
  constexpr char kOfSampling[] =
      "sample sampling samp survey svy design p ip ipw inverseprobability inversepropensity "
      "propensity selection";
  if (IsMadeOf(letters, "cv k oof outer test val valid validation", "fold", kNumbering) ||
      IsAmong(letters, "cv cvsplit resample")) {
    return Hint{kFold};
  }
  if (IsMadeOf(letters, "cv", "repeat", kNumbering) ||
      IsAmong(letters, "rep repetition replicate iteration iter run seed model modelname")) {
    return Hint{kRepeat};
  }
  for (const char* word : {"weight", "wt", "wgt"}) {
    if (IsMadeOf(letters, "", word, "s")) return Hint{kWeight};
    if (IsMadeOf(letters, kOfSampling, word, "s")) return Hint{kSamplingWeight};
    if (IsMadeOf(letters,
                 "case row obs record instance event example class final person household hh", word,
                 "s"))
      return Hint{kWeight, kSure};
  }
  if (letters == "ipw") return Hint{kSamplingWeight};
  if (letters == "w") return Hint{kWeight, kWeak};
  if (IsAmong(letters,
              "count counts cnt n freq frequency nrows numrows rowcount nobs countstar count1")) {
    return Hint{kCount};
  }
  constexpr char kBeforeAFlag[] = "is in for used usedfor usedin";
  constexpr char kAfterAFlag[] = "ing set ingset flag ingflag data ingdata row";
  if (IsMadeOf(letters, kBeforeAFlag, "train", kAfterAFlag) || letters == "insample")
    return Hint{kTrainingFlag};
  if (IsAmong(letters,
              "istest istestset intest testflag holdout isholdout isval isvalid isvalidation")) {
    return Hint{kTestFlag};
  }
  if (IsAmong(letters, "name fullname")) return Hint{kOtherId, kWeak};
  if (IsMadeOf(letters, "data traintest ml", "split", "name type") ||
      IsAmong(letters, "traintest trainortest tvt")) {
    return Hint{kSplit, kSure};
  }
  if (IsAmong(letters, "set subset dataset partition")) return Hint{kSplit};
  if (IsAmong(letters,
              "sample sampletype settype datatype data phase stage usage type group source part "
              "role cohort mode period origin")) {
    return Hint{kSplit, kWeak};
  }
  return std::nullopt;
}

}  // namespace

ReadAs Hint::read_as() const {
  if (is_id() || kind == kOtherLabel) return ReadAs::kHash;
  const bool is_number = kind == kSamplingWeight || kind == kWeight || kind == kCount;
  return is_number ? ReadAs::kNumberOrMissing : ReadAs::kText;
}

std::optional<Hint> HintOf(std::string_view column_name) {
  constexpr size_t kLongestName = 100;
  if (column_name.size() > kLongestName) return std::nullopt;
  const Words whole = WordsOf(column_name);
  if (const std::optional<Hint> hint = HintOfLetters(absl::StrJoin(whole, ""))) return hint;
  const Words words = WithoutAfterthoughts(whole);
  // "w_2" and "n_1" are a model's numbered inputs, and "customer_2" one column of a category.
  const bool is_telling =
      words.size() == whole.size() || words.size() > 1 || IsAmong(words[0], "id fold split");
  if (!is_telling) return std::nullopt;
  if (const std::optional<Hint> hint = HintOfLetters(absl::StrJoin(words, ""))) return hint;
  if (const std::optional<Hint> hint = HintOfId(words)) return hint;
  return IsAboutASplit(words) ? std::optional(Hint{kSplit}) : std::nullopt;
}

bool IsNamedLikeARowNumber(std::string_view column_name) {
  return IsAmong(
      absl::StrJoin(WordsOf(column_name), ""),
      "index idx level0 unnamed0 row rownum rownumber rowno record recordno recordnumber "
      "seq serial sno srno slno no");
}

bool IsNamedLikeATimeOfEvents(std::string_view column_name) {
  const Words words = WordsOf(column_name);
  const auto has_one_of = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](const std::string& word) { return IsAmong(word, list); });
  };
  return has_one_of("at date datetime day dt dttm on time timestamp ts utc when") &&
         !has_one_of("birth born due end expires expiry expiration maturity");
}

std::vector<std::optional<Hint>> HintsOf(const Header& header) {
  std::vector<std::optional<Hint>> hints;
  bool has_measures = false;
  bool has_letters = false;
  for (const std::string& name : header.names()) {
    hints.push_back(HintOf(name));
    const Words words = WordsOf(name);
    has_measures |= !words.empty() && IsAmong(words[0], "height ht bmi length width horsepower");
    has_letters |= words.size() == 1 && IsAmong(words[0], "h m v z");
  }
  for (std::optional<Hint>& hint : hints) {
    const bool is_measure = hint && hint->kind == kWeight && hint->strength != kSure &&
                            (has_measures || (hint->strength == kWeak && has_letters));
    if (is_measure) hint.reset();
  }
  return hints;
}

}  // namespace rankbound

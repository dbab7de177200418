#include "server/report/monitor_outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "proto/text/view_text.h"
#include "server/report/monitor_causes.h"
#include "server/report/monitor_phrases.h"
#include "server/report/phrases.h"

namespace rankbound::server {
namespace {

std::string BoundText(const v1::Bound& bound) {
  const Interval band = {bound.lower(), bound.upper()};
  return RangeText(band, DecimalsFor(band));
}

void AddAucSentences(const v1::Monitor& monitor, std::vector<std::string>& words) {
  const v1::Reading& overall = monitor.overall();
  if (overall.has_recent_auc()) {
    const std::string recent = RecentAucSentence("Recent AUC", monitor, overall);
    const auto has_it = [&](const std::string& said) { return said.find(recent) != said.npos; };
    const auto is_of_a_part = [](const v1::StateCause& cause) {
      return !cause.segment().empty() || !cause.version().empty();
    };
    if (std::ranges::none_of(words, has_it)) {
      words.push_back(std::ranges::any_of(monitor.causes(), is_of_a_part)
                          ? RecentAucSentence("The recent AUC of all rows is", monitor, overall)
                          : recent);
    }
  }
  if (!overall.has_auc()) {
    // The sentences on those labels say why.
    if (overall.selective_labels() || overall.selective_so_far()) return;
    words.push_back(
        fmt::format("No AUC yet: there are {}, and no window has both classes.",
                    ClassCountsText(overall.positive_count(), overall.negative_count())));
    return;
  }
  const int decimals = DecimalsFor({overall.lower(), overall.upper()});
  if (LacksWeightCap(monitor)) {
    words.push_back(
        fmt::format("The mean AUC of all windows so far is {}; its approximate {} interval is {}.",
                    Rounded(overall.auc(), decimals), Percent(monitor.settings().confidence()),
                    BoundText(monitor.guaranteed())));
    return;
  }
  const bool is_biased = overall.selective_labels() || overall.selective_so_far();
  words.push_back(fmt::format(
      "The mean AUC of all windows so far is {}{}; with {} confidence {} is between {} and {}, {}.",
      Rounded(overall.auc(), decimals), is_biased ? " in the labelled rows" : "",
      Percent(monitor.settings().confidence()), is_biased ? "that of all rows" : "it",
      RoundedDown(overall.lower(), decimals), RoundedUp(overall.upper(), decimals),
      overall.provisional() ? "which is provisional, since some windows are not final"
                            : "however often you look"));
  const v1::Bound& final = monitor.final_guaranteed();
  if (overall.provisional() && (final.lower() > 0 || final.upper() < 1)) {
    words.push_back(
        fmt::format("Up to the first of those windows the range is {}, however often you look.",
                    BoundText(final)));
  }
}

std::string DoubtText(const v1::Challenger& challenger) {
  switch (challenger.doubt()) {
    case v1::SWITCH_DOUBT_STOPPED:
      return "it has scored no row of the latest windows";
    case v1::SWITCH_DOUBT_BEHIND_LATELY:
      return "it has lately been behind the current model";
    case v1::SWITCH_DOUBT_BELOW_FLOOR:
      return "its own recent AUC is below the floor";
    default:
      return "the labels follow the current model's score, so they cannot show which is better";
  }
}

std::string VerdictText(const v1::Challenger& challenger, bool is_approximate) {
  switch (challenger.verdict()) {
    case v1::SWITCH_VERDICT_SWITCH:
      return is_approximate ? "The approximate interval favours the challenger"
                            : "It is safe to switch to the challenger";
    case v1::SWITCH_VERDICT_KEEP:
      return "Keep the current model rather than the challenger";
    default:
      return "It is too early to judge the challenger";
  }
}

std::string ChallengerSentence(const v1::Challenger& challenger, bool is_approximate) {
  const std::string name = Quoted(challenger.name());
  if (challenger.doubt() != v1::SWITCH_DOUBT_UNSPECIFIED &&
      challenger.verdict() != v1::SWITCH_VERDICT_KEEP) {
    return fmt::format("There is no verdict on the challenger {}, because {}.", name,
                       DoubtText(challenger));
  }
  if (!challenger.has_lead()) {
    return fmt::format("The challenger {} has not yet scored both classes in one window.", name);
  }
  if (challenger.pair_count() == 0) {
    return fmt::format(
        "The challenger {} will be judged once its windows are final. So far, its AUC minus that "
        "of the current model is provisionally {}.",
        name, BoundText(challenger.provisional()));
  }
  const bool adds_provisional =
      challenger.verdict() == v1::SWITCH_VERDICT_UNDECIDED && challenger.has_provisional();
  return fmt::format(
      "{} {}: averaged over the windows so far, its AUC minus that of the current model is {}{}.",
      VerdictText(challenger, is_approximate), name, BoundText(challenger.guaranteed()),
      adds_provisional ? " (provisionally " + BoundText(challenger.provisional()) +
                             " with the windows that are not final)"
                       : "");
}

v1::MonitorRemark RemarkOn(const v1::Challenger& challenger, bool is_approximate) {
  v1::MonitorRemark remark;
  remark.set_name(challenger.name());
  remark.set_title("Challenger " + challenger.name());
  remark.set_text(ChallengerSentence(challenger, is_approximate));
  if (challenger.verdict() == v1::SWITCH_VERDICT_SWITCH) {
    remark.set_badge(is_approximate ? "ahead, with no guarantee" : "safe to switch");
    remark.set_tone(is_approximate ? v1::TONE_UNSURE : v1::TONE_GOOD);
  } else if (challenger.verdict() == v1::SWITCH_VERDICT_KEEP) {
    remark.set_badge("keep the current model");
  } else {
    remark.set_badge("no verdict");
  }
  return remark;
}

// Its place from the most urgent down, and its badge. It is usual for a version to stop.
std::pair<int, const char*> TroubleOf(const v1::Reading& reading) {
  const bool is_new = !reading.acknowledged();
  int place = 0;
  for (const auto& [applies, badge] :
       {std::pair{reading.alarm() && is_new, "alarm"},
        {reading.has_score_shift() && is_new, "score shift"},
        {reading.alarm(), "alarm, acknowledged"},
        {reading.has_score_shift(), "score shift, acknowledged"},
        {reading.suspected_fall(), "suspected fall"},
        {reading.selective_labels(), "selective labels"},
        {reading.warning(), "warning"},
        {reading.silent() && reading.version().empty(), "no recent rows"}}) {
    if (applies) return {place, badge};
    ++place;
  }
  return {place, ""};
}

std::string OwnFiguresText(const v1::Reading& reading) {
  std::string text = reading.has_recent_auc()
                         ? fmt::format("Recent AUC {}, up to {} UTC.", RecentAucText(reading),
                                       TimeAsText(reading.recent_end()))
                         : "It has no recent AUC.";
  for (const v1::LimitReading& limit : reading.limits()) {
    if (!limit.alarm() || !limit.has_recent_value()) continue;
    text += fmt::format(" Its {} is {}, and the limit is {}.", MonitoredFigureText(limit.figure()),
                        Rounded(limit.recent_value()), Brief(limit.limit()));
  }
  if (!reading.silent()) return text;
  return text +
         (reading.has_newest_window_end()
              ? " It has had no rows since " + TimeAsText(reading.newest_window_end()) + " UTC."
              : " It has no rows in the windows that are kept.");
}

v1::MonitorRemark RemarkOn(const v1::Reading& reading) {
  v1::MonitorRemark remark;
  remark.set_name(reading.segment() + reading.version());
  remark.set_title((reading.version().empty() ? "Segment " : "Version ") + remark.name());
  remark.set_badge(TroubleOf(reading).second);
  if (!remark.badge().empty()) remark.set_tone(HasFired(reading) ? v1::TONE_BAD : v1::TONE_UNSURE);
  remark.set_text(OwnFiguresText(reading));
  return remark;
}

}  // namespace

v1::MonitorOutline OutlineOf(const v1::Monitor& monitor) {
  v1::MonitorOutline outline;
  std::vector<std::string> words = StateSentencesOf(monitor);
  outline.mutable_states()->Add(words.begin(), words.end());
  AddAucSentences(monitor, words);
  outline.mutable_figures()->Add(words.begin() + outline.states_size(), words.end());
  for (const v1::Challenger& challenger : monitor.challengers())
    *outline.add_challengers() = RemarkOn(challenger, LacksWeightCap(monitor));
  std::vector<const v1::Reading*> tracks = ReadingsOf(monitor);
  tracks.erase(tracks.begin());
  std::ranges::stable_sort(tracks, {},
                           [](const v1::Reading* each) { return TroubleOf(*each).first; });
  for (const v1::Reading* track : tracks) *outline.add_tracks() = RemarkOn(*track);
  return outline;
}

std::string SummaryOf(const v1::Monitor& monitor) {
  const v1::MonitorOutline& outline = monitor.outline();
  std::vector<std::string> words(outline.states().begin(), outline.states().end());
  words.insert(words.end(), outline.figures().begin(), outline.figures().end());
  for (const v1::MonitorRemark& challenger : outline.challengers())
    words.push_back(challenger.text());
  words.insert(words.end(), monitor.notes().begin(), monitor.notes().end());
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace rankbound::server

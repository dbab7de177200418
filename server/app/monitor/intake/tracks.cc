#include "server/app/monitor/intake/tracks.h"

#include <algorithm>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"
#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound::server {
namespace {

constexpr char kSharedVersion[] = "other";

// The segments, or the versions, of a book.
class TracksOfAKind {
 public:
  TracksOfAKind(stored::Book& book, bool are_versions) : book_(book), are_versions_(are_versions) {
    for (int number = 1; number < book.tracks_size(); ++number) {
      if (book.tracks(number).is_version() == are_versions) Learn(number);
    }
  }

  int size() const { return static_cast<int>(numbers_.size()); }

  // 0 if there is none.
  uint32_t Find(const std::string& name) const {
    for (const int number : numbers_) {
      if (book_.tracks(number).segment() == name) return number;
    }
    const auto found = by_canonical_name_.find(CanonicalValue(name));
    return found == by_canonical_name_.end() ? 0 : found->second;
  }

  uint32_t Add(const std::string& name, std::vector<std::string>& warnings) {
    for (const int number : numbers_) {
      const std::string& known = book_.tracks(number).segment();
      if (LooseValue(known) != LooseValue(name)) continue;
      warnings.push_back(
          fmt::format("The new {} {} is kept apart from the monitor's {}. Check its spelling.",
                      are_versions_ ? "version" : "segment", Quoted(name), Quoted(known)));
    }
    stored::BookTrack& track = *book_.add_tracks();
    track.set_segment(name);
    track.set_is_version(are_versions_);
    Learn(book_.tracks_size() - 1);
    return numbers_.back();
  }

 private:
  void Learn(int number) {
    numbers_.push_back(number);
    by_canonical_name_.try_emplace(CanonicalValue(book_.tracks(number).segment()), number);
  }

  stored::Book& book_;
  const bool are_versions_;
  std::vector<int> numbers_;
  absl::flat_hash_map<std::string, int> by_canonical_name_;
};

// Such as `the segment "a"`, or `the segment "a" and 2 more`.
std::string SomeOf(std::string_view noun, const std::string& first, size_t count) {
  return fmt::format("the {} {}{}", noun, Quoted(first),
                     count > 1 ? fmt::format(" and {} more", count - 1) : "");
}

std::string NoRoomWarning(bool are_versions, const std::string& which, int most) {
  if (are_versions) {
    return fmt::format(
        "The monitor has no room for {}, because it follows at most {} by name. Those rows are "
        "judged together as the version \"{}\". Check that `version_column` is right, or start a "
        "new monitor.",
        which, kMostVersions - 1, kSharedVersion);
  }
  return fmt::format(
      "The monitor has no room for {}, because its `max_segments` is {}. Those rows count among "
      "all rows only. Update the monitor with a larger number to follow their later rows.",
      which, most);
}

std::string LongNameWarning(bool are_versions, const std::string& which) {
  return fmt::format("A name may have at most {} bytes, so the rows of {} {}. Use shorter names.",
                     kLongestTrackName, which,
                     are_versions
                         ? fmt::format("are judged together as the version \"{}\"", kSharedVersion)
                         : "count among all rows only");
}

}  // namespace

TrackNumbers::TrackNumbers(Batch& batch, MonitorState& state)
    : segments_(PlacesOf(batch.segments, /*are_versions=*/false, state.rules.max_segments, batch,
                         state.book())) {
  PlaceVersions(batch, state);
}

std::vector<TrackNumbers::Place> TrackNumbers::PlacesOf(const std::vector<std::string>& names,
                                                        bool are_versions, int most, Batch& batch,
                                                        stored::Book& book) {
  std::vector<Place> places(1 + names.size());
  if (names.empty()) return places;
  TracksOfAKind tracks(book, are_versions);
  std::vector<uint32_t> unknown;
  for (uint32_t number = 1; number < places.size(); ++number) {
    places[number].track = tracks.Find(names[number - 1]);
    if (places[number].track == 0) unknown.push_back(number);
  }
  // The largest get the room that is left, so that the order of the rows does not matter.
  if (std::ssize(unknown) > most - tracks.size()) {
    std::vector<int64_t> rows(places.size());
    for (const MonitorRow& row : batch.rows) ++rows[are_versions ? row.version : row.segment];
    std::sort(unknown.begin(), unknown.end(), [&](uint32_t a, uint32_t b) {
      return std::tie(rows[b], names[a - 1]) < std::tie(rows[a], names[b - 1]);
    });
  }
  std::vector<uint32_t> too_long;
  std::vector<uint32_t> too_many;
  for (const uint32_t number : unknown) {
    const std::string& name = names[number - 1];
    Place& place = places[number];
    place.track = tracks.Find(name);  // Another spelling of it may just have been added.
    if (place.track != 0) continue;
    place.is_own = name.size() <= kLongestTrackName && tracks.size() < most;
    if (place.is_own) {
      place.track = tracks.Add(name, batch.warnings);
    } else {
      (name.size() > kLongestTrackName ? too_long : too_many).push_back(number);
    }
  }
  const auto which = [&](const std::vector<uint32_t>& numbers) {
    return SomeOf(are_versions ? "version" : "segment", names[numbers[0] - 1], numbers.size());
  };
  if (!too_long.empty()) batch.warnings.push_back(LongNameWarning(are_versions, which(too_long)));
  if (!too_many.empty())
    batch.warnings.push_back(NoRoomWarning(are_versions, which(too_many), most));
  return places;
}

void TrackNumbers::PlaceVersions(Batch& batch, MonitorState& state) {
  // One place is kept for the track that the rest share.
  const bool has_shared =
      !batch.versions.empty() && TracksOfAKind(state.book(), true).Find(kSharedVersion) != 0;
  versions_ = PlacesOf(batch.versions, /*are_versions=*/true, kMostVersions - (has_shared ? 0 : 1),
                       batch, state.book());
  uint32_t shared = 0;
  for (Place& place : versions_) {
    if (place.is_own) continue;
    if (shared == 0) {
      TracksOfAKind tracks(state.book(), /*are_versions=*/true);
      shared = tracks.Find(kSharedVersion);
      if (shared == 0) shared = tracks.Add(kSharedVersion, batch.warnings);
    }
    place.track = shared;
  }
}

bool TrackNumbers::Renumber(MonitorRow& row) const {
  const Place segment = segments_[row.segment];
  const Place version = versions_[row.version];
  row.segment = segment.track;
  row.version = version.track;
  return segment.is_own && version.is_own;
}

}  // namespace rankbound::server

#include "server/app/monitor/window_list.h"

#include <algorithm>
#include <utility>

namespace rankbound::server {

WindowList::Iterator& WindowList::Iterator::operator++() {
  if (++offset_ == list_->chunks_[chunk_].windows->size()) {
    ++chunk_;
    offset_ = 0;
  }
  return *this;
}

const WindowList::Element& WindowList::operator[](size_t place) const {
  const Chunk& chunk = *std::partition_point(chunks_.begin(), chunks_.end(),
                                             [&](const Chunk& each) { return each.end <= place; });
  return (*chunk.windows)[chunk.windows->size() - (chunk.end - place)];
}

size_t WindowList::ChunkOf(int64_t index) const {
  const auto is_before = [&](const Chunk& chunk) { return chunk.last_index < index; };
  return std::partition_point(chunks_.begin(), chunks_.end(), is_before) - chunks_.begin();
}

size_t WindowList::PlaceOf(int64_t index) const {
  const size_t chunk = ChunkOf(index);
  if (chunk == chunks_.size()) return size();
  const std::vector<Element>& windows = *chunks_[chunk].windows;
  const auto found = std::partition_point(
      windows.begin(), windows.end(), [&](const Element& each) { return each->index() < index; });
  return chunks_[chunk].end - (windows.end() - found);
}

const Window* WindowList::Find(int64_t index) const {
  const size_t place = PlaceOf(index);
  const Window* window = place < size() ? (*this)[place].get() : nullptr;
  return window != nullptr && window->index() == index ? window : nullptr;
}

void WindowList::Put(std::span<const Element> windows) {
  if (windows.empty()) return;
  for (const Element& window : windows) Count(*window, 1);
  std::vector<Chunk> chunks;
  chunks.reserve(chunks_.size() + 1);
  if (chunks_.empty()) AppendChunks(windows, chunks);
  auto next = windows.begin();
  for (Chunk& chunk : chunks_) {
    const bool is_last = &chunk == &chunks_.back();
    if (next == windows.end() || (!is_last && (*next)->index() > chunk.last_index)) {
      chunks.push_back(std::move(chunk));
      continue;
    }
    std::vector<Element> merged;
    for (const Element& known : *chunk.windows) {
      while (next != windows.end() && (*next)->index() < known->index()) merged.push_back(*next++);
      const bool is_replaced = next != windows.end() && (*next)->index() == known->index();
      if (is_replaced) Count(*known, -1);
      merged.push_back(is_replaced ? *next++ : known);
    }
    if (is_last) merged.insert(merged.end(), next, windows.end());
    AppendChunks(merged, chunks);
  }
  chunks_ = std::move(chunks);
  Renumber();
}

std::vector<WindowList::Element> WindowList::TakeFirst(size_t count) {
  std::vector<Element> taken;
  std::vector<Chunk> chunks;
  for (Chunk& chunk : chunks_) {
    if (taken.size() == count) {
      chunks.push_back(std::move(chunk));
      continue;
    }
    const std::span<const Element> windows = *chunk.windows;
    const auto first = windows.first(std::min(windows.size(), count - taken.size()));
    taken.insert(taken.end(), first.begin(), first.end());
    AppendChunks(windows.subspan(first.size()), chunks);
  }
  for (const Element& window : taken) Count(*window, -1);
  chunks_ = std::move(chunks);
  Renumber();
  return taken;
}

void WindowList::VisitChangesSince(
    const WindowList& earlier, absl::FunctionRef<void(const Window*, const Window&)> visit) const {
  for (const Chunk& chunk : chunks_) {
    const size_t same = earlier.ChunkOf(chunk.last_index);
    if (same < earlier.chunks_.size() && earlier.chunks_[same].windows == chunk.windows) continue;
    for (const Element& window : *chunk.windows) {
      const Window* before = earlier.Find(window->index());
      if (before != window.get()) visit(before, *window);
    }
  }
}

void WindowList::Count(const Window& window, int64_t sign) {
  bytes_ += sign * window.bytes();
  unlabelled_rows_ += sign * window.counts().unlabelled();
}

void WindowList::AppendChunks(std::span<const Element> windows, std::vector<Chunk>& chunks) {
  constexpr size_t kWindowsAChunk = 64;
  while (!windows.empty()) {
    const auto own =
        windows.first(windows.size() < 2 * kWindowsAChunk ? windows.size() : kWindowsAChunk);
    chunks.push_back(
        {std::make_shared<std::vector<Element>>(own.begin(), own.end()), own.back()->index()});
    windows = windows.subspan(own.size());
  }
}

void WindowList::Renumber() {
  size_t end = 0;
  for (Chunk& chunk : chunks_) chunk.end = end += chunk.windows->size();
}

}  // namespace rankbound::server

#ifndef RANKBOUND_SERVER_APP_MONITOR_WINDOW_LIST_H_
#define RANKBOUND_SERVER_APP_MONITOR_WINDOW_LIST_H_

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "server/app/monitor/window.h"

namespace rankbound::server {

// A monitor's windows in order of time. They are held in chunks that copies share, so copying the
// list and changing one window is cheap however long it is.
class WindowList {
 public:
  using Element = std::shared_ptr<const Window>;

  class Iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = Element;
    using difference_type = std::ptrdiff_t;
    using pointer = const Element*;
    using reference = const Element&;

    Iterator() = default;
    Iterator(const WindowList& list, size_t chunk) : list_(&list), chunk_(chunk) {}

    reference operator*() const { return (*list_->chunks_[chunk_].windows)[offset_]; }
    Iterator& operator++();
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const WindowList* list_ = nullptr;
    size_t chunk_ = 0;
    size_t offset_ = 0;
  };

  size_t size() const { return chunks_.empty() ? 0 : chunks_.back().end; }
  bool empty() const { return chunks_.empty(); }
  const Element& operator[](size_t place) const;
  const Element& front() const { return chunks_.front().windows->front(); }
  const Element& back() const { return chunks_.back().windows->back(); }
  Iterator begin() const { return {*this, 0}; }
  Iterator end() const { return {*this, chunks_.size()}; }

  // The place of the first window with at least that index, or size().
  size_t PlaceOf(int64_t index) const;
  // Null if there is none with that index.
  const Window* Find(int64_t index) const;

  // Sums over all windows, which take no walk.
  int64_t bytes() const { return bytes_; }
  int64_t unlabelled_rows() const { return unlabelled_rows_; }

  // Adds or replaces them. They come in order of index.
  void Put(std::span<const Element> windows);
  // Returns the first `count` windows, and removes them.
  std::vector<Element> TakeFirst(size_t count);

  // Visits each window that `earlier` lacks, after the one that it replaced or null.
  void VisitChangesSince(const WindowList& earlier,
                         absl::FunctionRef<void(const Window*, const Window&)> visit) const;

 private:
  struct Chunk {
    std::shared_ptr<const std::vector<Element>> windows;  // Never empty.
    int64_t last_index = 0;
    size_t end = 0;  // The place after its last window.
  };

  // The first that reaches that index, or the number of chunks.
  size_t ChunkOf(int64_t index) const;
  void Count(const Window& window, int64_t sign);
  static void AppendChunks(std::span<const Element> windows, std::vector<Chunk>& chunks);
  void Renumber();

  std::vector<Chunk> chunks_;
  int64_t bytes_ = 0;
  int64_t unlabelled_rows_ = 0;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_WINDOW_LIST_H_

#ifndef RANKBOUND_CORE_TABLE_FORMATS_CSV_SCANNER_H_
#define RANKBOUND_CORE_TABLE_FORMATS_CSV_SCANNER_H_

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <bit>
#include <cstdint>
#include <forward_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "core/table/formats/lines.h"
#include "core/table/limits.h"

namespace rankbound {

// Cuts delimited text into records of cells, without their quotes or the spaces around them.
// A space as the delimiter stands for any run of spaces.
class CsvScanner {
 public:
  // Unless `is_last`, more text may follow, and a record that reaches the end is left unread.
  CsvScanner(std::string_view text, char delimiter, bool is_last, const TableLimits& limits)
      : start_(text.data()),
        end_(text.data() + text.size()),
        next_(text.data()),
        delimiter_(delimiter),
        is_last_(is_last),
        limits_(limits) {}

  // False at the end of the text, or on an error.
  [[gnu::always_inline]] bool Next() {
    if (next_ == end_) return false;
    line_ = next_line_;
    inner_lines_ = 0;
    if (!unescaped_.empty()) unescaped_.clear();
    size_t count = 0;
    for (const char* at = next_;; ++at) {
      if (count == cells_.size() && !Widen()) return false;
      std::string_view& cell = cells_[count++];
      if (at != end_ && static_cast<uint8_t>(*at) > '"') {
        const char* const stop = FindCellEnd(at);
        cell = {at, stop};
        at = stop;
        while (!cell.empty() && cell.back() == ' ') cell.remove_suffix(1);
      } else if (at = ScanUnusualCell(at, cell); at == nullptr) {
        return false;
      }
      if (static_cast<int64_t>(cell.size()) > limits_.max_cell_bytes) return RefuseLongCell();
      if (at == end_ || *at != delimiter_) return EndRecord(at, count);
    }
  }

  // These describe the last record, until the next call.
  std::span<const std::string_view> cells() const { return {cells_.data(), count_}; }
  int64_t line() const { return line_; }  // From 0. After an error, where it is.

  size_t bytes_read() const { return next_ - start_; }
  int64_t lines_read() const { return next_line_; }
  const absl::Status& status() const { return status_; }

 private:
  // The first delimiter or line end.
  [[gnu::always_inline]] const char* FindCellEnd(const char* at) const {
#ifdef __SSE2__  // Part of every x86-64.
    const auto ends_at = [&](const char* start) -> uint32_t {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(start));
      const auto equal = [&](char c) { return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c)); };
      return _mm_movemask_epi8(equal(delimiter_) | equal('\n') | equal('\r'));
    };
    for (; end_ - at >= 32; at += 32) {
      const uint32_t ends = ends_at(at) | ends_at(at + 16) << 16;
      if (ends != 0) return at + std::countr_zero(ends);
    }
#endif
    while (at != end_ && *at != delimiter_ && !IsLineEnd(*at)) ++at;
    return at;
  }

  bool EndRecord(const char* at, size_t count) {
    count_ = count;
    if (at == end_ && !is_last_) return false;
    if (at != end_ && *at++ == '\r' && at != end_ && *at == '\n') ++at;
    next_ = at;
    next_line_ += 1 + inner_lines_;
    return true;
  }

  // Each returns where the cell ends, or null if there is an error or the text runs out.
  const char* ScanUnusualCell(const char* at, std::string_view& cell);
  const char* ScanQuotedCell(const char* quote, std::string_view& cell);
  std::optional<bool> EscapesByBackslash(const char* quote);  // Nothing if the text runs out.
  bool Widen();
  bool RefuseLongCell();

  const char* const start_;
  const char* const end_;
  const char* next_;
  const char delimiter_;
  const bool is_last_;
  const TableLimits& limits_;
  std::vector<std::string_view> cells_;
  size_t count_ = 0;
  std::forward_list<std::string> unescaped_;
  int64_t line_ = 0;
  int64_t next_line_ = 0;
  int64_t inner_lines_ = 0;  // Line breaks inside the record's cells.
  absl::Status status_;
  const char* judged_record_ = nullptr;
  bool escapes_by_backslash_ = false;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_CSV_SCANNER_H_

#ifndef RANKBOUND_CORE_BASE_STATUS_H_
#define RANKBOUND_CORE_BASE_STATUS_H_

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// How errors and warnings name what the caller can change. They never name a flag, because each
// client has a spelling of its own.
//
//   `positive`          An option, by the name of its field in a request.
//   `decimal=comma`     The same with a value. A switch is written `drop_missing=true`.
//   `limits.max_rows`   A limit that the server's operator sets.
//
// Nothing between double quotes is taken for such a name, so pass all of the caller's own text
// through Quoted.
namespace rankbound {

template <typename... Args>
absl::Status Error(absl::StatusCode code, fmt::format_string<Args...> format, Args&&... args) {
  return absl::Status(code, fmt::format(format, std::forward<Args>(args)...));
}

// The caller's input is wrong. Name the cause, the place and what to do.
template <typename... Args>
absl::Status InvalidArgument(fmt::format_string<Args...> format, Args&&... args) {
  return Error(absl::StatusCode::kInvalidArgument, format, std::forward<Args>(args)...);
}

// A limit was reached. Name the limit.
template <typename... Args>
absl::Status ResourceExhausted(fmt::format_string<Args...> format, Args&&... args) {
  return Error(absl::StatusCode::kResourceExhausted, format, std::forward<Args>(args)...);
}

// A caller's text made fit for a message: in quotes, short, valid UTF-8, on one line. A
// double quote inside it is doubled, as in CSV, so that the text cannot end its own quotation.
std::string Quoted(std::string_view text);

// An option with a value that comes from the caller's own text, such as `weight=w`.
std::string OptionText(std::string_view field, std::string_view value);

// All that can stand between the backticks of such a name.
inline constexpr std::string_view kOptionCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.=-";

}  // namespace rankbound

#define RB_RETURN_IF_ERROR(expression)                            \
  do {                                                            \
    if (absl::Status rb_status = (expression); !rb_status.ok()) { \
      return rb_status;                                           \
    }                                                             \
  } while (false)

#define RB_PASTE_EXPANDED(a, b) a##b
#define RB_PASTE(a, b) RB_PASTE_EXPANDED(a, b)
#define RB_ASSIGN_OR_RETURN_VIA(result, target, ...)   \
  auto result = (__VA_ARGS__);                         \
  if (!result.ok()) return std::move(result).status(); \
  target = *std::move(result)
#define RB_ASSIGN_OR_RETURN(target, ...) \
  RB_ASSIGN_OR_RETURN_VIA(RB_PASTE(rb_result_, __COUNTER__), target, __VA_ARGS__)

#endif  // RANKBOUND_CORE_BASE_STATUS_H_

#ifndef RANKBOUND_CORE_TABLE_SPELLINGS_H_
#define RANKBOUND_CORE_TABLE_SPELLINGS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rankbound {

// Without the quotes that a cell may still have: 'a', "a", or Python's b'a'.
std::string_view Unquoted(std::string_view text);

// One spelling for all the ways to write an id or a category: 100000 for 100000.0 and 1e+05, 1 for
// True, and a for 'a'. It works on the digits, so a long id stays exact. 007, 2.50 and 1e5 stay as
// they are, since codes are written like that.
std::string CanonicalValue(std::string_view text);

// The same without its case, its final full stop, and all but single spaces. Values that agree in
// this were very likely meant to be one.
std::string LooseValue(std::string_view text);

// A hash of the LooseValue of a cell in any encoding. It is quick for the usual forms of an id.
uint64_t LooseKey(std::string_view cell);

// These change a column's `values`, merge those that become equal, and mend its `codes`.

// Gives each value its canonical spelling, or else the one of `known` that has the same.
void RespellValues(std::span<const std::string> known, std::vector<std::string>& values,
                   std::vector<uint32_t>& codes);
// For values that are shown: only those that occur in several spellings get the canonical one.
void JoinSpellings(std::vector<std::string>& values, std::vector<uint32_t>& codes);

// The same for all values that agree in their LooseValue, but for spaces. The first spelling stays.
void JoinLooseSpellings(std::vector<std::string>& values, std::vector<uint32_t>& codes);

// One of `values` that is not `value`, but that JoinLooseSpellings would join with it.
std::optional<std::string> NearMissOf(std::string_view value, std::span<const std::string> values);

// A sentence, if two of the values differ only as LooseValue allows. `what` is such as "segments".
std::optional<std::string> NearMissWarning(std::string_view column,
                                           std::span<const std::string> values,
                                           std::string_view what);
// A sentence, if a value such as 1.23457E+15 is a long id that a program has rounded.
std::optional<std::string> RoundedIdWarning(std::string_view column,
                                            std::span<const std::string> values);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_SPELLINGS_H_

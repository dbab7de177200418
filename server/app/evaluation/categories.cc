#include "server/app/evaluation/categories.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "core/sample/sort.h"

namespace rankbound::server {
namespace {

constexpr char kBelow[] = "below ";
constexpr char kToBelow[] = " to below ";
constexpr char kOrMore[] = " or more";

// The same name, but that each band in it sorts as its lower edge does.
std::string WithBandsInOrder(const std::string& name) {
  std::vector<std::string> parts = absl::StrSplit(name, " / ");
  for (std::string& part : parts) {
    double edge = 0;
    const size_t end = std::min(part.find(kToBelow), part.find(kOrMore));
    if (part.starts_with(kBelow) && absl::SimpleAtod(part.substr(sizeof(kBelow) - 1), &edge)) {
      part.insert(0, 16, '0');
    } else if (end != std::string::npos && absl::SimpleAtod(part.substr(0, end), &edge)) {
      part.insert(0, fmt::format("{:016x}", OrderKey(edge)));
    }
  }
  return absl::StrJoin(parts, " / ");
}

}  // namespace

std::string NameOfBand(std::optional<double> lower, std::optional<double> upper) {
  if (!lower) return upper ? fmt::format("{}{}", kBelow, *upper) : "any value";
  return upper ? fmt::format("{}{}{}", *lower, kToBelow, *upper)
               : fmt::format("{}{}", *lower, kOrMore);
}

bool ComesBefore(const std::string& name, const std::string& other) {
  const auto key_of = [](const std::string& text) {
    double number = 0;
    if (!absl::SimpleAtod(text, &number) || std::isnan(number)) number = INFINITY;
    return std::pair(number, WithBandsInOrder(text));
  };
  return key_of(name) < key_of(other);
}

absl::StatusOr<std::vector<CategoryRows>> SplitByCategory(const Categories& categories,
                                                          std::string_view what,
                                                          std::string_view field,
                                                          const Limits& limits) {
  std::vector<uint32_t> sizes(categories.names.size());
  for (const uint32_t code : categories.codes) ++sizes[code];
  const int64_t used = std::ssize(sizes) - std::count(sizes.begin(), sizes.end(), 0);
  if (used > limits.max_segments) {
    return ResourceExhausted(
        "there are {} {}, but at most {} are allowed (the server's `limits.max_segments`); use a "
        "coarser column for `{}`",
        used, what, limits.max_segments, field);
  }
  std::vector<CategoryRows> parts;
  std::vector<uint32_t*> next_of_code(sizes.size());
  for (size_t code = 0; code < sizes.size(); ++code) {
    if (sizes[code] == 0) continue;
    parts.push_back({categories.names[code], std::vector<uint32_t>(sizes[code])});
    next_of_code[code] = parts.back().rows.data();
  }
  for (uint32_t row = 0; const uint32_t code : categories.codes) *next_of_code[code]++ = row++;
  std::sort(parts.begin(), parts.end(), [](const CategoryRows& a, const CategoryRows& b) {
    return ComesBefore(a.name, b.name);
  });
  return parts;
}

size_t CountOfDistinct(const Categories& categories) {
  std::vector<uint32_t> in_use(categories.names.size());
  for (const uint32_t code : categories.codes) in_use[code] = 1;
  return std::count(in_use.begin(), in_use.end(), 1);
}

}  // namespace rankbound::server

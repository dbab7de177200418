#ifndef RANKBOUND_CORE_SAMPLE_OBSTACLE_H_
#define RANKBOUND_CORE_SAMPLE_OBSTACLE_H_

#include <string>
#include <string_view>
#include <utility>

namespace rankbound {

// Why some rows have no guarantee.
struct Obstacle {
  std::string caveat;  // A sentence without its full stop, which names no option.
  std::string remedy;  // Completes "For a guarantee, ...". It may be empty.
};

inline constexpr std::string_view kBeforeACause = "No guarantee applies, because ";

inline Obstacle ObstacleBecause(const std::string& cause, std::string remedy) {
  return {std::string(kBeforeACause) + cause, std::move(remedy)};
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_OBSTACLE_H_

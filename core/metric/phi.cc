#include "core/metric/phi.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"

namespace rankbound {
namespace {

std::optional<double> ModestNumber(const std::string& text) {
  double value = 0;
  if (absl::SimpleAtod(text, &value) && std::abs(value) <= 1e100) return value;
  return std::nullopt;
}

}  // namespace

absl::StatusOr<Phi> Phi::Parse(std::string_view spec) {
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(absl::AsciiStrToLower(std::string(spec)), absl::MaxSplits(':', 1));
  const auto& [name, argument] = parts;
  if (name == "table") return ParseTable(argument);
  Phi phi;
  if (name == "mww" && argument.empty()) return phi;
  phi.parameter_ = ModestNumber(argument).value_or(-1);
  if (name == "polynomial" || name == "poly") {
    phi.kind_ = Kind::kPolynomial;
    if (phi.parameter_ > 0 && phi.parameter_ <= 1000) return phi;
    return InvalidArgument(
        "the function {} in `phi` needs an exponent above 0 and at most 1000, as in polynomial:3",
        Quoted(spec));
  }
  if (name == "best") {
    phi.kind_ = Kind::kRankingTheBest;
    if (phi.parameter_ >= 0 && phi.parameter_ < 1) return phi;
    return InvalidArgument(
        "the function {} in `phi` needs a rank from 0 to below 1, as in best:0.9", Quoted(spec));
  }
  return InvalidArgument(
      "the function {} in `phi` is unknown; use mww, polynomial:3, best:0.9 or "
      "table:0=0,0.8=0.1,1=1",
      Quoted(spec));
}

absl::StatusOr<Phi> Phi::ParseTable(std::string_view points) {
  constexpr std::ptrdiff_t kMostPoints = 1000;
  const std::ptrdiff_t gaps = std::count(points.begin(), points.end(), ',');
  if (gaps < 1 || gaps >= kMostPoints) {
    return InvalidArgument("a table in `phi` needs 2 to {} points, as in table:0=0,0.8=0.1,1=1",
                           kMostPoints);
  }
  const bool has_ranks = points.find('=') != std::string_view::npos;
  Phi phi;
  phi.kind_ = Kind::kTable;
  std::vector<Knot>& knots = phi.knots_;
  const std::vector<std::string> texts = absl::StrSplit(std::string(points), ',');
  for (const std::string& text : texts) {
    const std::pair<std::string, std::string> sides = absl::StrSplit(text, absl::MaxSplits('=', 1));
    const std::optional<double> rank =
        has_ranks ? ModestNumber(sides.first) : static_cast<double>(knots.size()) / gaps;
    const std::optional<double> value = ModestNumber(has_ranks ? sides.second : text);
    if (!rank || !value || *rank < 0 || *rank > 1) {
      return InvalidArgument(
          "the point {} of the table in `phi` is not RANK=VALUE with a rank from 0 to 1",
          Quoted(text));
    }
    if (!knots.empty() && (*rank < knots.back().rank + 1e-12 || *value < knots.back().value)) {
      return InvalidArgument(
          "the ranks of a table in `phi` must rise and its values must not fall, but {} breaks "
          "that",
          Quoted(text));
    }
    knots.push_back({*rank, *value});
  }
  if (knots.front().rank > 0) knots.insert(knots.begin(), Knot{0, knots.front().value});
  if (knots.back().rank < 1) knots.push_back({1, knots.back().value});
  return phi;
}

std::string Phi::spec() const {
  if (kind_ == Kind::kMww) return "mww";
  if (kind_ == Kind::kPolynomial) return fmt::format("polynomial:{}", parameter_);
  if (kind_ == Kind::kRankingTheBest) return fmt::format("best:{}", parameter_);
  std::string text = "table";
  for (const Knot& knot : knots_) {
    text += fmt::format("{}{}={}", &knot == knots_.data() ? ':' : ',', knot.rank, knot.value);
  }
  return text;
}

size_t Phi::KnotBelow(double u) const {
  const auto above =
      std::upper_bound(knots_.begin() + 1, knots_.end() - 1, u,
                       [](double rank, const Knot& knot) { return rank < knot.rank; });
  return above - knots_.begin() - 1;
}

double Phi::Value(double u) const {
  u = std::clamp(u, 0.0, 1.0);
  if (kind_ == Kind::kMww) return u;
  if (kind_ == Kind::kPolynomial) return std::pow(u, parameter_);
  if (kind_ == Kind::kRankingTheBest) return u >= parameter_ ? u : 0;
  const Knot& below = knots_[KnotBelow(u)];
  return below.value + Slope(u) * (u - below.rank);
}

double Phi::Slope(double u) const {
  u = std::clamp(u, 0.0, 1.0);
  if (kind_ == Kind::kMww) return 1;
  // An exponent below 1 has an infinite slope at 0.
  if (kind_ == Kind::kPolynomial) return parameter_ * std::pow(std::max(u, 1e-12), parameter_ - 1);
  if (kind_ == Kind::kRankingTheBest) return u >= parameter_ ? 1 : 0;
  const Knot* const below = &knots_[KnotBelow(u)];
  return (below[1].value - below[0].value) / (below[1].rank - below[0].rank);
}

double Phi::Mean(double low, double high) const {
  low = std::clamp(low, 0.0, 1.0);
  high = std::clamp(high, low, 1.0);
  const double length = high - low;
  if (length == 0 || kind_ == Kind::kMww) return Value((low + high) / 2);
  if (kind_ == Kind::kPolynomial) {
    // (high^(Q + 1) - low^(Q + 1)) / (Q + 1) / length, without cancellation.
    const double power = parameter_ + 1;
    return -std::pow(high, power) * std::expm1(power * std::log1p(-length / high)) / power / length;
  }
  const auto straight_piece = [&](double from, double to) {
    from = std::max(from, low);
    to = std::min(to, high);
    return to > from ? Value((from + to) / 2) * (to - from) / length : 0;
  };
  if (kind_ == Kind::kRankingTheBest) return straight_piece(parameter_, 1);
  double mean = 0;
  for (size_t knot = KnotBelow(low); knots_[knot].rank < high; ++knot) {
    mean += straight_piece(knots_[knot].rank, knots_[knot + 1].rank);
  }
  return mean;
}

}  // namespace rankbound

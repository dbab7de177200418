#ifndef RANKBOUND_CORE_BASE_BISECT_H_
#define RANKBOUND_CORE_BASE_BISECT_H_

namespace rankbound {

// Finds where `ruled_out` turns, between a point where it is taken to be true and one where it is
// taken to be false. Returns a point on the true side, so that stopping early only widens a bound.
template <typename Predicate>
double LastRuledOut(double out, double in, Predicate ruled_out, int halvings = 52) {
  for (int halving = 0; halving < halvings; ++halving) {
    const double middle = (out + in) / 2;
    (ruled_out(middle) ? out : in) = middle;
  }
  return out;
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_BISECT_H_

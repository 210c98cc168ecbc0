// Lower bounds on dynamic time warping, in linear time. Every path holds the first and the last
// cell (Kim, Park and Chu, 2001), and matches each other value with one inside the envelope of the
// other series (Keogh and Ratanamahatana, 2005).
#pragma once

#include "core/context.h"
#include "spaces/items/sequences.h"

namespace exemplars {

class DtwBounds {
 public:
  // It borrows the arrays of `series`.
  DtwBounds(Context& context, const Sequences<double>& series, Index window);

  // Both hold after rounding. The first takes constant time.
  double boundByExtremes(Index a, Index b) const;
  double boundByEnvelopes(Index a, Index b) const;

 private:
  struct Extremes {
    double first, last, low, high;
  };

  double sumEnds(Index a, Index b) const;
  double sumOutsideEnvelope(Index item, Index other) const;

  Sequences<double> series_;
  std::vector<Extremes> extremes_;
  // The least and greatest value within the window of each value. They are empty without a window,
  // and apply only between series of one length.
  std::vector<double> lows_, highs_;
};

}  // namespace exemplars

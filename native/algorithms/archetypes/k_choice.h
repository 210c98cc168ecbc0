// Chooses k from a range. The score of a k depends on the data, the seed and the fits of the k
// around it, never on the range. So every range that contains the best k returns it.
#pragma once

#include "algorithms/archetypes/analysis.h"

namespace exemplars::archetypes {

struct KChoice {
  Index k = 1;
  bool isElbow = false;
  // Fractions of the RSS before it: that which archetype k removes, and the most that one of the
  // next three removes.
  double gain = 0, nextGain = 0;
};

KChoice chooseK(Context& context, const Dataset& data, const FitOptions& options);

}  // namespace exemplars::archetypes

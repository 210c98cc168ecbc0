// Weighted items, known only by the distances between them. A row is the distances from one item
// to all, and its weighted mean is that item's energy.
#pragma once

#include <span>

#include "core/context.h"

namespace exemplars {

class Space {
 public:
  struct Traits {
    Index size;
    const double* weights;  // Null when every item weighs 1.
    double totalWeight;
    bool isSymmetric;
    bool hasTriangleInequality;
    double resolution = 0;  // Energies closer than this are tied.
  };

  virtual ~Space() = default;

  const Traits& traits() const { return traits_; }
  Index size() const { return traits_.size; }

  // Each fills out[0, size) and returns its weighted mean. Thread-safe; may use threads itself.
  virtual double computeRow(Context& context, Index from, double* out) const = 0;
  virtual double computeColumn(Context& context, Index to, double* out) const {
    return computeRow(context, to, out);
  }

  // The part of a row that `targets` lists.
  virtual void computePartialRow(Context& context, Index from, std::span<const Index> targets,
                                 double* out) const;

  // Turns one of these distances, or a mean of them, into the caller's units.
  virtual double unscale(double distance) const { return distance; }

 protected:
  explicit Space(const Traits& traits) : traits_(traits) {}

  double computeWeightedMean(const double* distances) const;

 private:
  Traits traits_;
};

}  // namespace exemplars

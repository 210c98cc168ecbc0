// A quick k-means, which the test runs on the sample and on each draw of noise.
#pragma once

#include "core/context.h"
#include "core/random.h"

namespace exemplars::structure {

class CentroidFit {
 public:
  // `axes` has one row for each coordinate, so that loops over the items vectorize. It borrows
  // both arrays.
  CentroidFit(Context& context, const Matrix<double>& axes, const Array<double>& weights, Index k,
              Random& random);

  // The mean of nearest / second-nearest distance, which is 1 minus a silhouette.
  double getDistanceRatio() const;

  // The density midway between neighbouring centres, over that around the sparser of the two.
  double getValleyRatio() const;

 private:
  Array<double> computeSquaredDistances(const double* point) const;
  void seedCentres(Context& context, Random& random);
  void assignItems(Context& context);
  void moveCentres();

  const Matrix<double>& axes_;
  const Array<double>& weights_;
  Matrix<double> centres_;
  std::vector<Index> labels_;
  Array<double> nearest_, second_;  // Squared distances.
};

}  // namespace exemplars::structure

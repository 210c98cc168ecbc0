#include "algorithms/archetypes/extremes.h"

#include <algorithm>

namespace exemplars::archetypes {
namespace {

// A row must exceed the archetype's product by this fraction of the sum of its terms' magnitudes.
constexpr double kDotTolerance = 1e-15;

}  // namespace

ExtremeQuery::ExtremeQuery(const Matrix<double>& archetypes, const Matrix<double>& rows,
                           Index columns, Index capacity)
    : directions(rows, columns),
      thresholds(Array<double>::Constant(padToLanes(rows.rows()), kInfinity)),
      capacity(capacity) {
  for (Index j = 0; j < rows.rows(); ++j) {
    if (rows.row(j).isZero(0)) continue;
    const auto terms = rows.row(j).cwiseProduct(archetypes.row(j));
    thresholds[j] = terms.sum() + kDotTolerance * terms.cwiseAbs().sum();
  }
}

Extremes::Extremes(const ExtremeQuery& query)
    : capacity_(query.capacity), thresholds_(query.thresholds), rows_(query.directions.count) {}

void Extremes::scan(const ExtremeQuery& query, const double* tile, Index count, Index first,
                    const double* weights) {
  const Index width = thresholds_.size();
  Matrix<double> products(count, width);
  query.directions.multiply(tile, count, products.data(), width);
  for (Index group = 0; group < width; group += kLanes) {
    Eigen::Array<double, kLanes, 1> maxima;
    Lanes maximum = Lanes::broadcast(-kInfinity);
    for (Index i = 0; i < count; ++i) maximum = max(maximum, Lanes::load(&products(i, group)));
    maximum.store(maxima.data());
    for (Index j = group; j < group + kLanes; ++j) {
      if (maxima[j - group] <= thresholds_[j] || j >= std::ssize(rows_)) continue;
      for (Index i = 0; i < count; ++i) {
        if (products(i, j) > thresholds_[j] && (!weights || weights[i] > 0)) {
          offer(j, {products(i, j), first + i});
        }
      }
    }
  }
}

void Extremes::offer(Index direction, Row row) {
  std::vector<Row>& rows = rows_[direction];
  rows.reserve(capacity_ + 1);
  const auto position = std::ranges::lower_bound(rows, row.product, std::greater{}, &Row::product);
  if (position != rows.end() && position->product == row.product)
    return;  // Most likely a duplicate.
  rows.insert(position, row);
  if (std::ssize(rows) > capacity_) rows.pop_back();
  if (std::ssize(rows) == capacity_) thresholds_[direction] = rows.back().product;
}

void Extremes::merge(const Extremes& later) {
  for (Index j = 0; j < std::ssize(rows_); ++j) {
    for (const Row& row : later.rows_[j]) {
      if (row.product > thresholds_[j]) offer(j, row);
    }
  }
}

}  // namespace exemplars::archetypes

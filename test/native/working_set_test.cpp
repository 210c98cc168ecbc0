#include "algorithms/archetypes/working_set.h"

#include "core/random.h"
#include "unit_test.h"

namespace exemplars::archetypes {

TEST(reducedColumnsPreserveInnerProducts) {
  Random random(1);
  test::SerialContext context;
  // The counts cover partial tiles, and the ranks cover dependent rows.
  for (const Index count : {1, 7, 50, 101}) {
    for (const Index rank : {1, 5, 120}) {
      WorkingSet set;
      set.columns = 123;
      set.rows.setZero(count, padToLanes(set.columns));
      for (Index i = 0; i < count; ++i) {
        for (Index c = 0; c < rank; ++c) set.rows(i, c) = random.uniform() - 0.5;
      }
      set.squaredNorms = set.rows.rowwise().squaredNorm();
      const WorkingSet reduced = set.reduceColumns(context);
      EXPECT(reduced.columns == count);
      for (Index i = 0; i < count; ++i) {
        for (Index j = 0; j <= i; ++j) {
          const double error =
              reduced.rows.row(i).dot(reduced.rows.row(j)) - set.rows.row(i).dot(set.rows.row(j));
          EXPECT(std::abs(error) < 2e-9 * set.squaredNorms.maxCoeff());
        }
      }
    }
  }
}

}  // namespace exemplars::archetypes

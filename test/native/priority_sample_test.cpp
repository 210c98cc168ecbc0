#include "core/priority_sample.h"

#include "core/random.h"
#include "unit_test.h"

namespace exemplars {

TEST(prioritySampleKeepsTheHighestPrioritiesInAnyOrderOfMerges) {
  constexpr Index kCapacity = 7;
  Random random(1);
  std::vector<double> priorities;
  std::vector blocks(5, PrioritySample<Index>(kCapacity, 0));
  for (Index item = 0; item < 500; ++item) {
    const double importance = std::exp(20 * random.uniform()), uniform = 1 - random.uniform();
    priorities.push_back(importance / uniform);
    blocks[random.below(5)].offer(item, importance, uniform);
  }
  std::vector<double> sorted = priorities;
  std::ranges::sort(sorted, std::greater{});
  for (int trial = 0; trial < 10; ++trial) {
    random.shuffle(blocks);
    PrioritySample<Index> sample(kCapacity, 0);
    for (const auto& block : blocks) sample.merge(block);
    sample.truncate(kCapacity);
    EXPECT(std::ssize(sample.entries()) == kCapacity);
    EXPECT(sample.threshold() == sorted[kCapacity]);
    for (const auto& entry : sample.entries()) EXPECT(priorities[entry.item] > sorted[kCapacity]);
  }
}

}  // namespace exemplars

#include "algorithms/kmedoids/dense_search.h"

#include <bit>
#include <numeric>

namespace exemplars::kmedoids {
namespace {

// Clients whose nearest medoids are found together, in the lanes of a vector.
constexpr Index kChunkSize = 16;
// Blocks that are evaluated at once. With few clients, a block takes less than waking a thread.
constexpr Index kParallelBlocks = 16, kMinParallelClients = 2048;

}  // namespace

void DenseCosts::addCandidates(Context& context, std::span<const Index> items) {
  const Index newBlockCount = ceilDiv(std::ssize(items), kBlockSize);
  const Index blockValues = clientCount_ * kBlockSize;
  context.reserveMemory(1.0 * sizeof(Cost) * (blockCount() + newBlockCount) * blockValues,
                        "the costs of swaps");
  Cost* values = buffers_.emplace_back(newBlockCount * blockValues).data();
  for (Index block = 0; block < newBlockCount; ++block)
    blocks_.push_back(values + block * blockValues);
  items_.insert(items_.end(), items.begin(), items.end());
  if (std::ssize(items_) < blockCount() * kBlockSize)
    std::fill_n(blocks_.back(), blockValues, kMaxCost);
  items_.resize(blockCount() * kBlockSize, -1);
}

DenseSearch::DenseSearch(Context& context, const DenseCosts& costs, std::span<const Index> columns,
                         const Constraints& constraints)
    : context_(context),
      costs_(costs),
      columns_(columns.begin(), columns.end()),
      k_(std::ssize(columns)),
      chunkCount_(ceilDiv(costs.clientCount(), kChunkSize)),
      batchSize_(costs.clientCount() < kMinParallelClients ? 1 : kParallelBlocks),
      medoidCosts_(chunkCount_ * k_ * kChunkSize),
      nearest_(chunkCount_ * kChunkSize),
      second_(nearest_),
      slots_(nearest_),
      column_(nearest_),
      penalties_(context.threads()) {
  for (Index slot = 0; slot < k_; ++slot) {
    if (constraints.canRemove(costs.items()[columns_[slot]])) removableSlots_.push_back(slot);
    loadColumn(columns_[slot]);
    for (Index chunk = 0; chunk < chunkCount_; ++chunk) {
      std::copy_n(&column_[chunk * kChunkSize], kChunkSize,
                  &medoidCosts_[(chunk * k_ + slot) * kChunkSize]);
    }
  }
  for (Index chunk = 0; chunk < chunkCount_; ++chunk) updateChunk(chunk);
}

std::int64_t DenseSearch::computeLoss() const {
  return std::accumulate(nearest_.begin(), nearest_.end(), std::int64_t{0});
}

void DenseSearch::updateChunk(Index chunk) {
  Cost nearest[kChunkSize], second[kChunkSize], slots[kChunkSize] = {};
  std::fill_n(nearest, kChunkSize, DenseCosts::kMaxCost);
  std::fill_n(second, kChunkSize, DenseCosts::kMaxCost);
  const Cost* costs = &medoidCosts_[chunk * k_ * kChunkSize];
  for (Index slot = 0; slot < k_; ++slot, costs += kChunkSize) {
#pragma omp simd
    for (Index lane = 0; lane < kChunkSize; ++lane) {
      const Cost cost = costs[lane], best = nearest[lane], runnerUp = second[lane];
      const Cost larger = cost < best ? best : cost;
      slots[lane] = cost < best ? static_cast<Cost>(slot) : slots[lane];
      nearest[lane] = cost < best ? cost : best;
      second[lane] = larger < runnerUp ? larger : runnerUp;
    }
  }
  std::copy_n(nearest, kChunkSize, &nearest_[chunk * kChunkSize]);
  std::copy_n(second, kChunkSize, &second_[chunk * kChunkSize]);
  std::copy_n(slots, kChunkSize, &slots_[chunk * kChunkSize]);
}

void DenseSearch::loadColumn(Index column) {
  context_.throwIfCancelled();
  const Cost* costs = costs_.getCosts(column / kBlockSize, 0) + column % kBlockSize;
  for (Index client = 0; client < costs_.clientCount(); ++client) {
    column_[client] = costs[client * kBlockSize];
  }
}

// Of the loaded column.
std::int32_t DenseSearch::computeProfit(Index slot) const {
  std::int32_t profit = 0;
  for (Index client = 0; client < costs_.clientCount(); ++client) {
    const Cost nearest = nearest_[client], second = second_[client], cost = column_[client];
    const Cost remaining = slots_[client] == static_cast<Cost>(slot) ? second : nearest;
    profit += nearest - (cost < remaining ? cost : remaining);
  }
  return profit;
}

// `column` is the loaded one.
void DenseSearch::apply(Index column, Index slot) {
  columns_[slot] = column;
  for (Index chunk = 0; chunk < chunkCount_; ++chunk) {
    Cost* costs = &medoidCosts_[(chunk * k_ + slot) * kChunkSize];
    const Cost *added = &column_[chunk * kChunkSize], *second = &second_[chunk * kChunkSize];
    Cost isAffected = 0;
#pragma omp simd reduction(| : isAffected)
    for (Index lane = 0; lane < kChunkSize; ++lane) {
      isAffected |= (costs[lane] <= second[lane]) | (added[lane] < second[lane]);
      costs[lane] = added[lane];
    }
    if (isAffected) updateChunk(chunk);
  }
}

DenseSearch::BlockSums DenseSearch::sumBlock(Index block,
                                             std::vector<BlockSums>& slotPenalties) const {
  slotPenalties.assign(k_, BlockSums::Zero());
  std::int32_t gains[kBlockSize] = {};
  const Cost* __restrict costs = costs_.getCosts(block, 0);
  for (Index client = 0, size = costs_.clientCount(); client < size;
       ++client, costs += kBlockSize) {
    const Cost nearest = nearest_[client], second = second_[client];
    std::int32_t* __restrict penalties = slotPenalties[slots_[client]].data();
#pragma omp simd
    for (Index lane = 0; lane < kBlockSize; ++lane) {
      const Cost cost = costs[lane], withMedoid = cost < nearest ? cost : nearest;
      gains[lane] += static_cast<Cost>(nearest - withMedoid);
      penalties[lane] += static_cast<Cost>((cost < second ? cost : second) - withMedoid);
    }
  }
  return BlockSums::Map(gains);
}

// Sets the best swap of each of the block's candidates, if it is an improvement.
void DenseSearch::findSwaps(Index block, std::vector<BlockSums>& penalties, Swap* swaps) const {
  const BlockSums gains = sumBlock(block, penalties);
  BlockSums minPenalties = BlockSums::Constant(std::numeric_limits<std::int32_t>::max());
  for (const Index slot : removableSlots_) {
    minPenalties = minPenalties.min(penalties[slot] += getBonus(columns_[slot]));
  }
  for (Index lane = 0, column = block * kBlockSize; lane < kBlockSize; ++lane, ++column) {
    const std::int32_t profit = gains[lane] + getBonus(column) - minPenalties[lane];
    if (profit < 0 || costs_.items()[column] < 0 || std::ranges::count(columns_, column) > 0)
      continue;
    for (const Index slot : removableSlots_) {
      const Swap swap{profit, column, slot};
      if (penalties[slot][lane] != minPenalties[lane] || !isImprovement(swap)) continue;
      swaps[lane] = swap;
      break;
    }
  }
}

// A tie goes to the lower item.
bool DenseSearch::isImprovement(const Swap& swap) const {
  const std::vector<Index>& items = costs_.items();
  return swap.profit > 0 || (swap.profit == 0 && items[swap.column] < items[columns_[swap.slot]]);
}

// Evaluates the blocks in parallel, then applies each slot's best swap if it still improves.
bool DenseSearch::improveBatch(Index batch) {
  const Index first = batch * batchSize_, count = std::min(batchSize_, costs_.blockCount() - first);
  std::vector<Swap> swaps(count * kBlockSize);
  context_.parallelFor(count, [&](Index task, int thread) {
    findSwaps(first + task, penalties_[thread], &swaps[task * kBlockSize]);
  });
  std::erase_if(swaps, [](const Swap& swap) { return swap.slot < 0; });
  std::ranges::stable_sort(swaps, std::greater{}, &Swap::profit);
  std::vector<bool> isTried(k_);
  for (Swap swap : swaps) {
    if (isTried[swap.slot]) continue;
    isTried[swap.slot] = true;
    loadColumn(swap.column);
    swap.profit = computeProfit(swap.slot) + getBonus(swap.column) - getBonus(columns_[swap.slot]);
    if (isImprovement(swap)) apply(swap.column, swap.slot);
  }
  return !swaps.empty();
}

Index DenseSearch::descend() {
  const Index batchCount = ceilDiv(costs_.blockCount(), batchSize_);
  Index stepCount = 0;
  // New candidates are in the last blocks, so those come first.
  for (Index unchangedCount = 0; unchangedCount < batchCount; ++stepCount) {
    unchangedCount = improveBatch(batchCount - 1 - stepCount % batchCount) ? 0 : unchangedCount + 1;
  }
  return ceilDiv(stepCount, batchCount);
}

Index DenseSearch::anneal(Index sweepCount, double temperature, Random& random) {
  if (sweepCount == 0) return 0;
  const std::vector<Index> start = columns_;
  const std::int64_t startLoss = computeLoss();
  bonuses_.resize(costs_.items().size());
  for (Index sweep = 0; sweep < sweepCount; ++sweep) {
    const double unit =
        temperature * (1 - 1.0 * sweep / sweepCount) * std::min(computeLoss(), startLoss) / k_;
    for (std::int32_t& bonus : bonuses_) {
      bonus = static_cast<std::int32_t>(unit * std::countr_zero(random.bits() | 1 << 12));
    }
    for (Index batch = 0; batch * batchSize_ < costs_.blockCount(); ++batch) improveBatch(batch);
  }
  bonuses_.clear();
  sweepCount += descend();
  if (computeLoss() <= startLoss) return sweepCount;
  for (Index slot = 0; slot < k_; ++slot) {
    if (columns_[slot] == start[slot]) continue;
    loadColumn(start[slot]);
    apply(start[slot], slot);
  }
  return sweepCount + descend();
}

std::vector<std::vector<Index>> DenseSearch::findRivalClusters() {
  std::vector<std::pair<std::int32_t, Index>> rivals(k_);
  std::vector<BlockSums> gains(costs_.blockCount());
  context_.parallelFor(costs_.blockCount(), [&](Index block, int thread) {
    gains[block] = sumBlock(block, penalties_[thread]);
  });
  for (Index column = 0; column < std::ssize(costs_.items()); ++column) {
    if (costs_.items()[column] < 0) continue;
    auto& rival = rivals[slots_[costs_.items()[column]]];
    rival = std::max(rival, {gains[column / kBlockSize][column % kBlockSize], column});
  }
  std::vector<std::vector<Index>> clusters;
  for (const auto& [gain, column] : rivals) {
    if (gain == 0) continue;
    loadColumn(column);
    std::vector<Index>& members = clusters.emplace_back();
    for (Index client = 0; client < costs_.clientCount(); ++client) {
      if (column_[client] < nearest_[client]) members.push_back(client);
    }
  }
  return clusters;
}

}  // namespace exemplars::kmedoids

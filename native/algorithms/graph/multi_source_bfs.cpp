#include "algorithms/graph/multi_source_bfs.h"

namespace exemplars::graph {
namespace {

// Incoming arcs between two tests for an early exit from a bottom-up scan.
constexpr int kArcsPerTest = 8;

// The bits of each byte as numbers, so that adding a weight to eight lanes is one multiply-add.
alignas(64) constexpr auto kBitTable = [] {
  std::array<double, 256 * 8> table{};
  for (int entry = 0; entry < 256 * 8; ++entry) table[entry] = entry / 8 >> entry % 8 & 1;
  return table;
}();

using ByteLanes = Eigen::Array<double, 8, 1>;

constexpr std::uint64_t kLowBits = 0x0101010101010101;

}  // namespace

template <int kWords>
auto MultiSourceBfs<kWords>::start(CancellationPoller& poller, Leg leg,
                                   std::span<const Node> sources) -> FrontierWeights {
  const Index size = problem_.graph.size();
  leg_ = leg;
  poller.assign(visited_, size, SourceMask{});
  poller.assign(incoming_, size, SourceMask{});
  isTouched_.resize(size);
  active_ = {};
  touched_.assign(sources.begin(), sources.end());
  for (int lane = 0; lane < std::ssize(sources); ++lane) {
    incoming_[sources[lane]].words[lane / 64] = std::uint64_t{1} << (lane % 64);
    active_ |= incoming_[sources[lane]];
  }
  return buildFrontier(poller);
}

template <int kWords>
auto MultiSourceBfs<kWords>::advance(CancellationPoller& poller) -> FrontierWeights {
  if (problem_.tuning.topDownArcCost * frontierArcCount_ < problem_.graph.arcCount()) {
    stepTopDown(poller);
  } else {
    stepBottomUp(poller);
  }
  return buildFrontier(poller);
}

template <int kWords>
void MultiSourceBfs<kWords>::stepTopDown(CancellationPoller& poller) {
  touched_.resize(std::min(frontierArcCount_, std::ssize(visited_)) + 1);
  Node* end = touched_.data();
  SourceMask* const incoming = incoming_.data();
  std::uint8_t* const isTouched = isTouched_.data();
  for (const Node node : frontier_) {
    const SourceMask bits = visited_[node];
    poller.poll(leg_.forward->getHeads(node).size());
    for (const Node head : leg_.forward->getHeads(node)) {
      incoming[head] |= bits;
      *end = head;
      end += !std::exchange(isTouched[head], true);
    }
  }
  touched_.resize(end - touched_.data());
}

template <int kWords>
void MultiSourceBfs<kWords>::stepBottomUp(CancellationPoller& poller) {
  const SourceMask* const visited = visited_.data();
  const SourceMask active = active_;
  touched_.clear();
  for (Node node = 0; node < std::ssize(visited_); ++node) {
    SourceMask bits = visited[node];
    if (!active.andNot(bits).any()) continue;
    const auto tails = leg_.backward->getHeads(node);
    poller.poll(tails.size());
    const Node *tail = tails.data(), *const end = tail + tails.size();
    for (; end - tail >= kArcsPerTest && active.andNot(bits).any(); tail += kArcsPerTest) {
      for (int offset = 0; offset < kArcsPerTest; ++offset) bits |= visited[tail[offset]];
    }
    if (end - tail < kArcsPerTest) {
      for (; tail < end; ++tail) bits |= visited[*tail];
    }
    incoming_[node] = bits;
    touched_.push_back(node);
  }
}

// Builds the next frontier from `incoming_`.
template <int kWords>
auto MultiSourceBfs<kWords>::buildFrontier(CancellationPoller& poller) -> FrontierWeights {
  frontier_.clear();
  frontierArcCount_ = 0;
  SourceMask advancing;
  for (const Node node : touched_) {
    poller.poll();
    isTouched_[node] = false;
    const SourceMask bits = (incoming_[node] & active_).andNot(visited_[node]);
    if (!bits.any()) continue;
    visited_[node] |= bits;
    advancing |= bits;
    frontier_.push_back(node);
    frontierArcCount_ += leg_.forward->getHeads(node).size();
    incoming_[node] = bits;
  }
  active_ = advancing;
  return sumFrontierWeights(poller);
}

// Works in chunks, so that the accumulators stay in registers.
template <int kWords>
auto MultiSourceBfs<kWords>::sumFrontierWeights(CancellationPoller& poller) const
    -> FrontierWeights {
  constexpr std::size_t kChunkSize = 255;  // The maximum of a byte counter.
  FrontierWeights weights{};
  for (std::size_t first = 0; first < frontier_.size(); first += kChunkSize) {
    const auto nodes =
        std::span(frontier_).subspan(first, std::min(kChunkSize, frontier_.size() - first));
    poller.poll(nodes.size() * kWords);
    if (problem_.weights.empty()) {
      // Byte b of counts[bit].words[w] counts for the lane 64w + 8b + bit.
      SourceMask counts[8];
      for (const Node node : nodes) {
        for (int bit = 0; bit < 8; ++bit) {
          counts[bit] = counts[bit].combine(incoming_[node], [bit](auto count, auto bits) {
            return count + (bits >> bit & kLowBits);
          });
        }
      }
      for (int lane = 0; lane < kSourceCount; ++lane)
        weights[lane] += counts[lane % 8].words[lane / 64] >> (lane & 56) & 255;
    } else {
      for (int word = 0; word < kWords; ++word) {
        ByteLanes sums[8];
        for (ByteLanes& sum : sums) sum.setZero();
        for (const Node node : nodes) {
          const std::uint64_t bits = incoming_[node].words[word];
          for (int byte = 0; byte < 8; ++byte)
            sums[byte] +=
                problem_.weights[node] * ByteLanes::Map(&kBitTable[8 * (bits >> 8 * byte & 255)]);
        }
        for (int byte = 0; byte < 8; ++byte)
          ByteLanes::Map(&weights[64 * word + 8 * byte]) += sums[byte];
      }
    }
  }
  return weights;
}

template class MultiSourceBfs<1>;
template class MultiSourceBfs<8>;

}  // namespace exemplars::graph

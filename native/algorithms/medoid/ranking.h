// The query and result of a medoid search, and the top-k heap that gives it a pruning threshold.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/medoid/tuning.h"
#include "core/context.h"
#include "core/diagnostics.h"

namespace exemplars {

enum class Method { kAuto, kTrimed, kBrute, kToprank, kRand };

struct Query {
  Method method = Method::kAuto;
  Index top = 1;
  std::vector<Index> candidates{};  // Sorted and distinct; empty when every item is a candidate.
  double epsilon = 0;
  std::uint64_t seed = 0;
  MedoidTuning tuning{};

  Index getCandidateCount(Index size) const {
    return candidates.empty() ? size : std::ssize(candidates);
  }
  Index getCandidate(Index position) const {
    return candidates.empty() ? position : candidates[position];
  }
};

struct RankedItem {
  Index index;
  double energy;
  EXEMPLARS_FIELDS(index, energy)
};

struct Medoids {
  std::vector<RankedItem> top;  // In ascending order of energy.
  bool exact;
  Index rowsComputed;
  Diagnostics diagnostics{};
};

// An item that has not been pruned, and a lower bound on its energy.
struct Candidate {
  Index index;
  double bound;
  EXEMPLARS_FIELDS(index, bound)

  friend bool operator<(const Candidate& a, const Candidate& b) {
    return a.bound != b.bound ? a.bound < b.bound : a.index < b.index;
  }
};

inline std::vector<Index> getIndices(std::span<const Candidate> candidates) {
  std::vector<Index> indices;
  indices.reserve(candidates.size());
  for (const Candidate& item : candidates) indices.push_back(item.index);
  return indices;
}

// Energies this close, relatively, are tied: float64 sums in another order differ by up to this.
inline constexpr double kTieTolerance = 1e-13;
// Subtracted from a float64 bound, relative to its terms, so that it holds after rounding.
inline constexpr double kBoundSlack = 1e-11;

// The pruning threshold. A bound between `low` and `high` is a tie, which the lower index wins.
struct Cutoff {
  double low = kInfinity, high = kInfinity;
  Index index = 0;
  EXEMPLARS_FIELDS(low, high, index)

  bool admits(double bound, Index item) const {
    return bound < low || (bound <= high && item < index);
  }
};

class Ranking {
 public:
  Ranking() = default;
  explicit Ranking(const Query& query, double resolution = 0)
      : top_(query.top), epsilon_(query.epsilon), resolution_(resolution) {}

  // Records an item's energy; each item at most once.
  void offer(Index index, double energy);
  void merge(const Ranking& other) {
    for (const RankedItem& item : other.heap_) offer(item.index, item.energy);
  }
  void addRowCount(Index rowCount) { rowCount_ += rowCount; }

  // Includes `epsilon`. It is infinite until `top` energies are known.
  const Cutoff& getCutoff() const { return cutoff_; }

  // Whether the cutoff prunes this item. If so, its bound enters the proof of exactness.
  bool tryPrune(const Candidate& item) {
    if (cutoff_.admits(item.bound, item.index)) return false;
    recordPrunedBound(item.bound);
    return true;
  }
  void recordPrunedBound(double bound) { minPrunedBound_ = std::min(minPrunedBound_, bound); }

  // Of the diagnostics, sets only `terminationReason`.
  Medoids getResult(Context& context) const;

 private:
  double getTolerance(double energy) const { return kTieTolerance * energy + resolution_; }
  bool precedes(const RankedItem& a, const RankedItem& b) const;

  Index top_ = 1;
  double epsilon_ = 0, resolution_ = 0;
  std::vector<RankedItem> heap_;  // A max-heap of the lowest energies.
  Cutoff cutoff_;
  double minPrunedBound_ = kInfinity;
  Index rowCount_ = 0;

 public:
  EXEMPLARS_FIELDS(top_, epsilon_, resolution_, heap_, cutoff_, minPrunedBound_, rowCount_)
};

}  // namespace exemplars

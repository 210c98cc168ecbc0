#include "algorithms/kmedoids/refit.h"

#include <cmath>

#include "algorithms/kmedoids/centroids.h"
#include "algorithms/kmedoids/sampling.h"
#include "metrics/panel.h"

namespace exemplars::kmedoids {
namespace {

// Rounds end once one lowers the loss by less than this share. A swap must gain this share of the
// mean cluster's loss.
constexpr double kRefitTolerance = 1e-3;
constexpr int kMaxRefitRounds = 30;
// Candidates whose distance rows are held at once.
constexpr Index kBatchRows = 64;
// Probes of each cluster: this many values, from one group to one tile of them.
constexpr Index kProbeValues = 8192, kSpaceProbeCount = 64;
// The shortlist takes this many central candidates from each cluster.
constexpr Index kCentralCount = 2;

struct NearestMedoids {
  float nearest = kMaxDistance, second = kMaxDistance;
  std::int32_t slot = 0, secondSlot = 0;

  void offer(float distance, std::int32_t newSlot) {
    if (distance < nearest) {
      *this = {distance, nearest, newSlot, slot};
    } else if (distance < second) {
      *this = {nearest, distance, slot, newSlot};
    }
  }
};

using KeyedItems = std::vector<std::pair<double, Index>>;

// Appends the `count` items with the lowest keys.
void appendLowest(KeyedItems keyed, Index count, Items& output) {
  const auto end = keyed.begin() + std::min(count, std::ssize(keyed));
  std::partial_sort(keyed.begin(), end, keyed.end());
  for (auto entry = keyed.begin(); entry != end; ++entry) output.push_back(entry->second);
}

class RefitSearch {
 public:
  RefitSearch(Context& context, const TileSource& distances, const double* weights,
              Index probeCount, const Settings& settings, Random& random)
      : context_(context),
        distances_(distances),
        tuning_(settings.tuning),
        constraints_(settings.constraints),
        saveCheckpoint_(settings.saveCheckpoint),
        random_(random),
        probeCount_(probeCount),
        items_(createIndexRange(distances.size())),
        candidates_(settings.candidates.empty() ? items_ : settings.candidates),
        weights_(items_.size(), 1),
        clients_(items_.size()),
        isMedoid_(items_.size()) {
    for (const Index item : items_) {
      // The caller may be overwriting them.
      const double weight = weights ? weights[item] : 1;
      totalWeight_ += weights_[item] = weight > 0 && weight < kInfinity ? weight : 0;
    }
  }

  // Finds central candidates by centroids in place of probes. It borrows its arguments.
  void useCentroids(const MetricTransform& transform, const Points& rows) {
    transform_ = &transform;
    rows_ = rows;
  }

  Fit run(Index k, const Items& init) {
    context_.reserveMemory(1.0 * kBatchRows * sizeof(float) * items_.size(), "distance rows");
    previousCount_ = std::ssize(init);
    addMedoids(init);
    if (k > previousCount_) addMedoids(drawByLoss(k - previousCount_));
    int round = 0;
    bool converged = loss_ == 0;
    for (; round < kMaxRefitRounds && !converged; ++round) {
      context_.reportProgress("swapping", round / (round + 2.0));
      const double initialLoss = loss_;
      saveCheckpoint_(medoids_);
      trySwaps(selectShortlist());
      converged = loss_ == 0 || loss_ >= initialLoss * (1 - kRefitTolerance);
    }
    std::ranges::sort(medoids_);
    return {medoids_, describeSearch("refit", round, converged), loss_ / totalWeight_};
  }

 private:
  void addMedoids(const Items& medoids) {
    offerMedoids(medoids, std::ssize(medoids_), items_);
    for (const Index item : medoids) isMedoid_[item] = true;
    medoids_.insert(medoids_.end(), medoids.begin(), medoids.end());
    updateSums();
  }

  void offerMedoids(const Items& medoids, Index firstSlot, const Items& targets) {
    distances_.sweep(context_, {medoids, targets}, [&](const Tile& tile) {
      for (Index target = 0; target < tile.targets; ++target) {
        NearestMedoids& client = clients_[targets[tile.firstTarget + target]];
        for (Index source = 0; source < tile.sources; ++source) {
          client.offer(tile.row(target)[source],
                       static_cast<std::int32_t>(firstSlot + tile.firstSource + source));
        }
      }
    });
  }

  void updateSums() {
    loss_ = 0;
    removalCosts_.resize(std::ssize(medoids_));
    std::ranges::transform(medoids_, removalCosts_.begin(), [&](Index item) {
      return constraints_.canRemove(item) ? 0 : kInfinity;
    });
    for (const Index item : items_) {
      const NearestMedoids& client = clients_[item];
      loss_ += weights_[item] * client.nearest;
      removalCosts_[client.slot] += weights_[item] * (client.second - client.nearest);
    }
  }

  // Distinct candidates that are not medoids, each drawn in proportion to its share of the loss.
  Items drawByLoss(Index count) {
    KeyedItems keyed;
    for (const Index item : candidates_) {
      if (isMedoid_[item]) continue;
      const double mass = weights_[item] * clients_[item].nearest;
      keyed.emplace_back(mass > 0 ? -std::log(1 - random_.uniform()) / mass : kInfinity, item);
    }
    Items drawn;
    appendLowest(std::move(keyed), count, drawn);
    return drawn;
  }

  std::vector<Items> groupByCluster(const Items& items) const {
    std::vector<Items> clusters(medoids_.size());
    for (const Index item : items) clusters[clients_[item].slot].push_back(item);
    return clusters;
  }

  // Each cluster's central candidates, which follow a drift, and a sample, which finds new
  // clusters.
  Items selectShortlist() {
    const Index k = std::ssize(medoids_);
    const Index sampleSize = probeCount_ + kGroupSize * (k - previousCount_);
    if (std::ssize(candidates_) <= 2 * (probeCount_ + sampleSize + kCentralCount * k)) {
      return candidates_;
    }
    Items shortlist;
    for (KeyedItems& cluster : transform_ ? rankByCentroids() : rankByProbes()) {
      appendLowest(std::move(cluster), kCentralCount, shortlist);
    }
    const Items sample = drawByLoss(sampleSize);
    shortlist.insert(shortlist.end(), sample.begin(), sample.end());
    return shortlist;
  }

  // For each cluster, the candidates nearer its centroid than its medoid is. Under a squared
  // metric, exactly these are better medoids of its members. Otherwise far members weigh less, as
  // in Weiszfeld's step, so that outliers do not displace the centroid.
  std::vector<KeyedItems> rankByCentroids() const {
    std::vector<std::int32_t> slots;
    std::vector<double> weights;
    for (const Index item : items_) {
      const double relativeDistance = clients_[item].nearest * totalWeight_ / loss_;
      const double damping = transform_->metric->isSquared ? 1 : std::max(relativeDistance, 1.0);
      slots.push_back(clients_[item].slot);
      weights.push_back(weights_[item] / totalWeight_ / damping);
    }
    const Array<double> squares =
        computeCentroidSquares(context_, *transform_, rows_, slots, weights, std::ssize(medoids_));
    std::vector<KeyedItems> clusters(medoids_.size());
    for (const Index item : candidates_) {
      if (squares[item] < squares[medoids_[slots[item]]])
        clusters[slots[item]].emplace_back(squares[item], item);
    }
    return clusters;
  }

  std::vector<KeyedItems> rankByProbes() {
    const auto members = groupByCluster(items_), candidates = groupByCluster(candidates_);
    std::vector<KeyedItems> clusters;
    for (std::size_t slot = 0; slot < medoids_.size(); ++slot) {
      clusters.push_back(estimateEnergies(members[slot], candidates[slot]));
    }
    return clusters;
  }

  // Each candidate's total distance from a sample of `members`.
  KeyedItems estimateEnergies(const Items& members, Items candidates) {
    std::erase_if(candidates, [&](Index item) { return isMedoid_[item]; });
    std::vector<double> masses;
    for (const Index item : members) masses.push_back(weights_[item]);
    Items probes;
    drawSystematic(masses, probeCount_, random_,
                   [&](Index position, double) { probes.push_back(members[position]); });
    if (probes.empty() || candidates.empty()) return {};
    KeyedItems energies;
    for (const Index item : candidates) energies.emplace_back(0, item);
    distances_.sweep(context_, {probes, candidates}, [&](const Tile& tile) {
      for (Index target = 0; target < tile.targets; ++target) {
        auto& [energy, item] = energies[tile.firstTarget + target];
        for (Index source = 0; source < tile.sources; ++source) {
          // A probe stands for many clients, so its distance of 0 from itself does not count.
          const bool isSelf = probes[tile.firstSource + source] == item;
          energy += isSelf ? clients_[item].nearest : tile.row(target)[source];
        }
      }
    });
    return energies;
  }

  void trySwaps(std::span<const Index> shortlist) {
    const Index count = std::ssize(shortlist);
    Matrix<float> rows(std::min(kBatchRows, count), std::ssize(items_));
    for (Index first = 0; first < count; first += kBatchRows) {
      const auto batch = shortlist.subspan(first, std::min(kBatchRows, count - first));
      distances_.sweep(context_, {batch, items_}, [&](const Tile& tile) {
        for (Index source = 0; source < tile.sources; ++source) {
          float* row = &rows(tile.firstSource + source, tile.firstTarget);
          for (Index i = 0; i < tile.targets; ++i) row[i] = tile.row(i)[source];
        }
      });
      for (Index i = 0; i < std::ssize(batch); ++i) {
        context_.throwIfCancelled();
        if (isMedoid_[batch[i]]) continue;
        const std::optional<Index> slot = findBestSlot(&rows(i, 0));
        if (slot && isWorthwhile(&rows(i, 0), *slot)) applySwap(batch[i], &rows(i, 0), *slot);
      }
    }
  }

  // The slot where the candidate with this distance row lowers the loss most, if any.
  std::optional<Index> findBestSlot(const float* row) const {
    Array<double> costs = removalCosts_;
    double gain = 0;
    for (std::size_t item = 0; item < clients_.size(); ++item) {
      const NearestMedoids& client = clients_[item];
      if (!(row[item] < client.second)) continue;
      const float distance = std::max(row[item], client.nearest);
      gain += weights_[item] * (distance - row[item]);
      costs[client.slot] -= weights_[item] * (client.second - distance);
    }
    Index slot = 0;
    return costs.minCoeff(&slot) < gain ? std::optional(slot) : std::nullopt;
  }

  bool isWorthwhile(const float* row, Index slot) const {
    double gain = 0, relabelledWeight = 0;
    for (std::size_t item = 0; item < clients_.size(); ++item) {
      const NearestMedoids& client = clients_[item];
      const bool isMember = client.slot == slot;
      const float alternative = isMember ? client.second : client.nearest;
      gain += weights_[item] * (client.nearest - std::min(row[item], alternative));
      if (isMember != (row[item] < alternative)) relabelledWeight += weights_[item];
    }
    // An appended cluster has no labels to preserve.
    const double penalty = slot < previousCount_ ? tuning_.relabelCost * relabelledWeight : 0;
    return gain > loss_ * std::max(penalty / totalWeight_, kRefitTolerance / medoids_.size());
  }

  void applySwap(Index candidate, const float* row, Index slot) {
    isMedoid_[std::exchange(medoids_[slot], candidate)] = false;
    isMedoid_[candidate] = true;
    Items affected;
    for (const Index item : items_) {
      NearestMedoids& client = clients_[item];
      if (client.slot == slot || client.secondSlot == slot) {
        client = {};
        affected.push_back(item);
      } else {
        client.offer(row[item], static_cast<std::int32_t>(slot));
      }
    }
    if (!affected.empty()) offerMedoids(medoids_, 0, affected);
    updateSums();
  }

  Context& context_;
  const TileSource& distances_;
  const Tuning& tuning_;
  const Constraints& constraints_;
  const CheckpointSaver& saveCheckpoint_;
  Random& random_;
  const MetricTransform* transform_ = nullptr;
  Points rows_;
  Index probeCount_, previousCount_ = 0;
  Items items_, candidates_, medoids_;
  std::vector<double> weights_;
  std::vector<NearestMedoids> clients_;
  std::vector<bool> isMedoid_;
  Array<double> removalCosts_;  // For each slot, how much the loss rises without its medoid.
  double totalWeight_ = 0, loss_ = 0;
};

}  // namespace

Fit refit(Context& context, const TileSource& distances, const MetricTransform& transform,
          const Points& rows, const Settings& settings, Index k, const Items& init,
          Random& random) {
  const Index probeCount = std::clamp<Index>(kProbeValues / rows.columns / kGroupSize * kGroupSize,
                                             kGroupSize, kTileSources);
  RefitSearch search(context, distances, rows.weights, probeCount, settings, random);
  if (usesProducts(transform)) search.useCentroids(transform, rows);
  return search.run(k, init);
}

Fit refit(Context& context, const TileSource& distances, const double* weights,
          const Settings& settings, Index k, const Items& init, Random& random) {
  return RefitSearch(context, distances, weights, kSpaceProbeCount, settings, random).run(k, init);
}

}  // namespace exemplars::kmedoids

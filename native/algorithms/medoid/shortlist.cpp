#include "algorithms/medoid/shortlist.h"

#include "algorithms/medoid/gram.h"
#include "algorithms/medoid/loops.h"

namespace exemplars {
namespace {

constexpr std::size_t kSampleSize = 32;

// Jensen's inequality: no energy is below the distance to the mean. The slack covers the mean's
// rounding, given that points span at most 1 in each dimension. Unmapped points have no mean.
PerRow computeJensenBounds(const MetricTransform& transform, const Chunk& chunk) {
  if (transform.metric->mapping == PointMapping::kIdentity) return PerRow::Zero(chunk.size());
  const double slack = transform.centreResidue.abs().sum() + kBoundSlack * transform.dimensions;
  if (transform.metric->isOnUnitSphere())
    return computeSqrt(chunk.computeSquares(transform.centre.data())) - slack;
  return chunk.distances(transform.centre.data()) - slack;
}

// Applies the bounds to one block's rows, cheapest first.
class ShortlistBuilder {
 public:
  ShortlistBuilder(const ShortlistPass& pass, Context& context)
      : pass_(pass), context_(context), list_{pass.capacity} {}

  void addChunk(const Chunk& chunk) {
    const auto& expansion = pass_.expansion;
    const Expansion::Terms terms = expansion ? expansion->computeTerms(chunk) : Expansion::Terms{};
    PerRow bounds =
        !expansion
            ? computeJensenBounds(pass_.transform, chunk)
            : expansion->computeBounds(
                  terms, chunk.isNarrow() ? expansion->computeNarrowForms(chunk, terms)
                                          : PerRow::Constant(chunk.size(), expansion->maxForm));
    for (const Planes& planes : pass_.planes) planes.raiseBounds(chunk, bounds);
    // A wide row's own form costs d² operations, which is wasted while there is no cutoff.
    const bool defersRows = expansion && !chunk.isNarrow() && pass_.cutoff.high < kInfinity;
    forEachCandidate(pass_.candidates, chunk, [&](Index row) {
      const Candidate item{chunk.first() + row, std::max(0.0, bounds[row])};
      if (defersRows && pass_.cutoff.admits(item.bound, item.index)) {
        defer(item, chunk, terms, row);
      } else {
        addOrPrune(item);
      }
    });
  }

  Shortlist finish() {
    if (!deferred_.empty()) flushDeferred();
    list_.truncate();
    return std::move(list_);
  }

 private:
  void addOrPrune(const Candidate& item) {
    if (!std::binary_search(pass_.computed.begin(), pass_.computed.end(), item.index)) {
      if (pass_.cutoff.admits(item.bound, item.index)) return list_.add(item);
      list_.minPrunedBound = std::min(list_.minPrunedBound, item.bound);
    }
  }

  void defer(const Candidate& item, const Chunk& chunk, const Expansion::Terms& terms, Index row) {
    if (directions_.size() == 0)
      directions_.setZero(kGramBatch, getGramStride(pass_.transform.dimensions));
    const Index i = deferred_.size();
    const double length = std::sqrt(terms.squares[row]);
    chunk.copyOffset(row, pass_.expansion->centre.data(), length > 0 ? 1 / length : 0,
                     &directions_(i, 0));
    deferredTerms_.row(i) << terms.squares[row], terms.descents[row], terms.m1[row], terms.m3[row];
    deferred_.push_back(item);
    if (i + 1 == kGramBatch) flushDeferred();
  }

  void flushDeferred() {
    const Expansion& expansion = *pass_.expansion;
    const Index count = deferred_.size();
    const Array<float> forms =
        computeQuadraticForms(context_, directions_, count, expansion.moments.gram);
    const auto terms = deferredTerms_.topRows(count);
    const PerRow bounds =
        expansion.computeBounds({terms.col(0), terms.col(1), terms.col(2), terms.col(3)},
                                forms.cast<double>() / expansion.softening);
    for (Index i = 0; i < count; ++i) {
      addOrPrune({deferred_[i].index, std::max(deferred_[i].bound, bounds[i])});
    }
    deferred_.clear();
  }

  const ShortlistPass& pass_;
  Context& context_;
  Shortlist list_;
  std::vector<Candidate> deferred_;
  Eigen::Array<double, kGramBatch, 4> deferredTerms_;
  Matrix<float> directions_;
};

// Keeps the items whose indices have the lowest hashes, which is a mergeable sample.
void addToSample(std::vector<Candidate>& sample, const Candidate& item) {
  const auto hash = [](const Candidate& candidate) {
    return (candidate.index + 1) * 0x9e3779b97f4a7c15ULL;
  };
  if (sample.size() == kSampleSize) {
    if (hash(item) > hash(sample.back())) return;
    sample.pop_back();
  }
  sample.insert(std::ranges::upper_bound(sample, hash(item), {}, hash), item);
}

void addToList(Shortlist& shortlist, const Candidate& item) {
  if (item.bound >= shortlist.minUnlistedBound) return;
  shortlist.lowest.push_back(item);
  if (std::ssize(shortlist.lowest) > 2 * shortlist.capacity) shortlist.truncate();
}

}  // namespace

void Shortlist::add(const Candidate& item) {
  ++survivorCount;
  addToSample(sample, item);
  addToList(*this, item);
}

void Shortlist::truncate() {
  if (std::ssize(lowest) <= capacity) return;
  std::nth_element(lowest.begin(), lowest.begin() + capacity, lowest.end());
  minUnlistedBound = std::min(minUnlistedBound, lowest[capacity].bound);
  lowest.resize(capacity);
}

void Shortlist::merge(const Shortlist& other) {
  for (const Candidate& item : other.lowest) addToList(*this, item);
  for (const Candidate& item : other.sample) addToSample(sample, item);
  survivorCount += other.survivorCount;
  minUnlistedBound = std::min(minUnlistedBound, other.minUnlistedBound);
  minPrunedBound = std::min(minPrunedBound, other.minPrunedBound);
}

// Enough rows to fill a few batches of forms, even when most are pruned earlier.
Index ShortlistPass::blockRows(Index columns) const {
  return std::max<Index>((1 << 15) / columns, expansion ? 5 * kGramBatch : kGramBatch);
}

Shortlist ShortlistPass::operator()(const Block& block) const {
  ShortlistBuilder builder(*this, block.context);
  forEachChunk(transform, block, [&](const Chunk& chunk) {
    block.context.throwIfCancelled();
    const auto next = std::ranges::lower_bound(candidates, chunk.first());
    if (candidates.empty() || (next != candidates.end() && *next < chunk.first() + chunk.size()))
      builder.addChunk(chunk);
  });
  return builder.finish();
}

}  // namespace exemplars

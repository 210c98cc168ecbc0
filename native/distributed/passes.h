// The passes that workers run. A test fails if a pass that a header declares is missing here.
#pragma once

#include "algorithms/archetypes/candidates.h"
#include "algorithms/archetypes/passes.h"
#include "algorithms/coreset/importance.h"
#include "algorithms/kmedoids/labels.h"
#include "algorithms/kmedoids/passes.h"
#include "algorithms/kmedoids/previous_model.h"
#include "algorithms/medoid/nearest_mean.h"
#include "algorithms/medoid/shortlist.h"
#include "algorithms/medoid/tiles.h"
#include "core/summary.h"
#include "distributed/wire.h"

namespace exemplars {

using Passes = std::tuple<SummaryPass, PointSumPass, NearestMeanPass, MomentPass, ShortlistPass,
                          DistanceRowPass, TilePass, coreset::ClusterPass, coreset::DrawPass,
                          archetypes::EvaluationPass, archetypes::ExtremesPass, kmedoids::DrawPass,
                          kmedoids::RefinePass, kmedoids::ScorePass, kmedoids::NearestCandidatePass,
                          archetypes::NearestRowsPass>;

template <>
inline constexpr bool kHasFixedCount<kmedoids::RefinePass::Candidate> = true;
template <>
inline constexpr bool kHasFixedCount<PrioritySample<kmedoids::DrawPass::Draw>> = true;

}  // namespace exemplars

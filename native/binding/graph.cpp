#include "binding/graph.h"

#include "algorithms/graph/medoid.h"
#include "spaces/graph/graph_space.h"

namespace exemplars {
namespace {

using graph::CsrGraph;
using graph::Direction;

struct GraphRequest {
  explicit GraphRequest(const Arguments& in)
      : graph(in.getHandle<CsrGraph>("network")),
        direction(in.getEnum<Direction>("direction", {{"out", Direction::kOut},
                                                      {"in", Direction::kIn},
                                                      {"roundTrip", Direction::kRoundTrip}})),
        weights(in.getArray<double>("weights", graph->size())) {}

  std::shared_ptr<const CsrGraph> graph;
  Direction direction;
  std::span<const double> weights;
};

// The arrays are a Graph's own, so no caller can change them.
Task prepareCsrGraph(const Arguments& in) {
  const auto from = in.getArray<std::int32_t>("from");
  const Index count = std::ssize(from);
  const graph::EdgeList edges{in.getInteger("nodes"), in.getBoolean("directed"), from,
                              in.getArray<std::int32_t>("to", count),
                              in.getArray<double>("length", count)};
  return {4e-8 * count, [edges](Context& context) {
            const auto graph = std::make_shared<const CsrGraph>(context, edges);
            return Record{{"network", Handle{graph, graph->byteCount()}}};
          }};
}

Task prepareGraphMedoid(const Arguments& in) {
  const GraphRequest request(in);
  Query query = readQuery(in, request.graph->size());
  return {graph::estimateSeconds(*request.graph, query),
          [request, query = std::move(query),
           tuning = in.getTuning<graph::GraphTuning>()](Context& context) {
            return toRecord(graph::findMedoids(context, request.graph, request.direction,
                                               request.weights, query, tuning));
          }};
}

const Export csrGraphExport("graphNetwork", prepareCsrGraph);
const Export graphMedoidExport("graphMedoid", prepareGraphMedoid);

}  // namespace

SpaceMaker readGraphSpace(const Arguments& in) {
  return [request = GraphRequest(in)](Context&) {
    return std::make_unique<graph::GraphSpace>(request.graph, request.direction,
                                               request.weights.data());
  };
}

}  // namespace exemplars

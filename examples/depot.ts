// Where to put a depot on a road network, so that deliveries take the least driving.
//
//   npx tsx examples/depot.ts
import { Graph, kMedoids, medoid } from 'exemplars';

// A made-up town: 60 avenues cross 40 one-way streets, and a river has only two bridges.
// For a real one, use `readGraph('roads.csv', { directed: true })` from 'exemplars/io'.
const [AVENUES, STREETS, RIVER, BRIDGES] = [60, 40, 24, [7, 30]];
const formatCorner = (avenue: number, street: number) => `Avenue ${avenue} & Street ${street}`;

const roads: [from: string, to: string, metres: number][] = [];
const orders = new Map<string, number>();
for (let avenue = 1; avenue <= AVENUES; avenue++) {
  for (let street = 1; street <= STREETS; street++) {
    const node = formatCorner(avenue, street);
    const [north, east] = [formatCorner(avenue, street + 1), formatCorner(avenue + 1, street)];
    if (street < STREETS) roads.push([node, north, 80], [north, node, 80]);
    if (avenue < AVENUES && (avenue !== RIVER || BRIDGES.includes(street))) {
      roads.push(street % 2 ? [node, east, 200] : [east, node, 200]);
    }
    orders.set(node, avenue <= RIVER ? 3 : 1); // The old town, west of the river, orders more.
  }
}

// Build the graph once, and reuse it in any number of calls.
const town = Graph.fromEdges(roads, { directed: true });
const deliveries = { weights: orders, direction: 'roundTrip' } as const;
const formatKm = (metres: number) => `${(metres / 1000).toFixed(1)} km there and back, on average`;

const best = await medoid(town, deliveries);
console.log(`The best corner of all: ${best.node} (${formatKm(best.energy)})`);

const forSale = [
  formatCorner(5, 5),
  formatCorner(12, 33),
  formatCorner(30, 20),
  formatCorner(50, 10),
];
const lot = await medoid(town, { ...deliveries, candidates: forSale });
console.log(`The best lot for sale: ${lot.node} (${formatKm(lot.energy)})`);

const three = await kMedoids(town, { ...deliveries, k: 3 });
const orderCount = three.sizes.reduce((sum, size) => sum + size);
console.log(`Three depots: ${three.nodes?.join(', ')} (${formatKm(three.loss / orderCount)})`);

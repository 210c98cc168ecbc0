// Graph files as other programs export them.
import { describe, expect, test } from 'vitest';
import { medoid } from '../../../lib/index.js';
import { allDistances } from '../../algorithms/medoid/graph/oracle.js';
import { createRandom } from '../../support/random.js';
import { readEdges, readText } from './support.js';

const OSMNX = `u,v,key,osmid,oneway,name,reversed,length,lanes,geometry
1,2,0,"[7, 8]",False,,False,5.5,,"LINESTRING (0 0, 1 1)"
2,3,0,9,True,,False,7.0,,"LINESTRING (1 1, 2 2)"
`;
const PGROUTING = 'id,source,target,cost,reverse_cost\n1,1,2,5,6\n2,2,3,7,-1\n3,3,4,-1,8\n';
const OSM2PGROUTING =
  'gid,source,target,length_m,cost,reverse_cost,cost_s,reverse_cost_s,oneway\n' +
  '1,1,2,50,5,5,3,4,UNKNOWN\n2,2,3,70,7,-7,9,-9,YES\n';
const GEPHI = 'Source,Target,Type,Id,Label,Weight\na,b,Undirected,0,,2.0\nb,c,Directed,1,,3.0\n';
const MATRIX = '%%MatrixMarket matrix';

test.each([
  [OSMNX, '1>2:5.5 2>1:5.5 2>3:7'],
  [OSMNX, '1>2:1 2>1:1 2>3:1', { columns: ['u', 'v'] }],
  [OSMNX, '1-2:5.5 2-3:7', { directed: false }],
  ['u,v,key,oneway,length,from,to\n1,2,0,True,5,2,1\n', '2>1:5'],
  ['a,b,oneway\n1,2,-1\n2,3,0\n', '2>1:1 2>3:1 3>2:1'],
  ['from,to,oneway\n1,2,no\n2,3,\n', '1-2:1 2-3:1'],
  [PGROUTING, '1>2:5 2>1:6 2>3:7 4>3:8'],
  [PGROUTING, '1>2:5 2>1:6 2>3:7 4>3:8', { directed: true }],
  [PGROUTING, '1-2:5 2-1:6 2-3:7 4-3:8', { directed: false }],
  [PGROUTING, '1>2:1 2>1:1 2>3:1 4>3:1', { columns: [1, 2] }],
  [OSM2PGROUTING, '1>2:3 2>1:4 2>3:9', { columns: ['source', 'target', 'cost_s'] }],
  [OSM2PGROUTING, '1>2:50 2>1:50 2>3:70', { columns: ['source', 'target', 'length_m'] }],
  [GEPHI, 'a>b:2 b>a:2 b>c:3'],
  [GEPHI, 'a>b:2 b>c:3', { directed: true }],
  [GEPHI.replace('Directed', 'undirected'), 'a-b:2 b-c:3'],
  ["1 2 {}\n2 3 {'weight': 1e-07}\n3 4 {'color': 'red'}\n", '1-2:1 2-3:1e-7 3-4:1'],
  ["a b,c,{'weight': np.float64(1.5), 'lanes': 2}\n", 'a b-c:1.5'],
  [`1 2 {'weight': 2, 'name': "it's, {x}: 'weight': 3", 'd': {'weight': [7, 8]}}\n`, '1-2:2'],
  ["1 2 {'cost': 2, 'time': '3'}\n", '1-2:3', { columns: [0, 1, 'time'] }],
  ["1 2 {'cost': 2, 'time': 3}\n", '1-2:1', { columns: [0, 1] }],
  [`source,target,data\n1,2,"{'lanes': 2}"\n`, '1-2:1'],
  ['% bip unweighted\n% 3 2 2\n1 1\n2 1\n2 2\n', 'L1-R1:1 L2-R1:1 L2-R2:1'],
  ['% asym positive\n1 2 4 1100000000\n2 3 1 1100000001\n', '1>2:1 2>3:1'],
  ['% sym signed\n1 2 -1\n2 3 1\n', '1-2:1 2-3:1'],
  ['% sym posweighted\n1 2 4\n', '1-2:4', { columns: [0, 1, 2] }],
  ['1 2 1100000000\n', '1-2:1', { columns: [0, 1] }],
  ['1 2 1100000000\n', '1-2:1100000000', { columns: [0, 1, 2] }],
  ['from,to,length\n1,2,1100000000\n', '1-2:1100000000'],
  ['# FromNodeId ToNodeId Sign\n1 2 -1\n', '1-2:1', { columns: ['FromNodeId', 'ToNodeId'] }],
  ['# a,b,c\n1,2,3\n', '1-2:3', { header: true }],
  ['p edge 3 2\nn 1 9\nn 2 4\ne 1 2\ne 2 3\n', '1-2:1 2-3:1'],
  [`${MATRIX} coordinate unsigned-integer symmetric\n%\n3 3 2\n2 1 2\n3 2 3\n`, '2-1:2 3-2:3'],
  [`${MATRIX} coordinate real hermitian\n%\n2 2 1\n2 1 2\n`, '2-1:2'],
  [`${MATRIX} array real general\n%\n2 2\n0\nInfinity\n1.5\n0\n`, '1>2:1.5'],
])('%j has the edges %s', async (text, expected, options?) => {
  expect(await readEdges(text, options)).toBe(expected);
});

test.each([
  ['from,to,km\n#1,B,2\nB,#1,3\n# 2 Dock,B,4\n', '# 2 Dock-B:4 #1-B:2 B-#1:3'],
  ['# streets, by name\n\nA,B\n', 'A-B:1'],
  ['from,to\n# 2 Dock,B\nA,B\n', '# 2 Dock-B:1 A-B:1'],
  ['"# Directed graph, saved by a spreadsheet",\n1,2\n', '1>2:1'],
  ['%a b\nb c\n', '%a-b:1 b-c:1'],
  ['#left right\n1 2\n', '1-2:1'],
  ['1 2\n#1 2\n', '#1-2:1 1-2:1', { textKeys: true }],
  ['a e\u0301\nb \u00e9\nc e\u0301\n', 'a-\u00e9:1 b-\u00e9:1 c-\u00e9:1'],
  ['a \u00e9\nb e\u0301\n', 'a-\u00e9:1 b-\u00e9:1'],
  ['a e\u0301\n', 'a-e\u0301:1'],
])('no edge or node of %j is lost or split', async (text, expected, options?) => {
  expect(await readEdges(text, options)).toBe(expected);
});

const createRows = (formatRow) =>
  Array.from({ length: 150 }, (_, row) => formatRow(row)).join('\n');

describe('rows after the sample', () => {
  test.each([
    [`${createRows((row) => `${row} ${row + 1} {}`)}\n0 9 {'weight': 7}`, '0-9:7'],
    [`${createRows((row) => `${row}\t${row + 1}\t2`)}\n0\t9\t1,5`, '0-9:1.5'],
    [`from,to,oneway\n${createRows((row) => `${row},${row + 1},no`)}\n0,9,yes`, '1>0:1'],
    [`${createRows((row) => `n${row} n${row + 1}`)}\n#tag n9`, '#tag-n9:1'],
  ])('are read: case %#', async (text, edge) => {
    expect((await readEdges(text)).split(' ')).toContain(edge);
  });

  test.each([
    [`from,to,d\n${createRows((row) => `${row},${row + 1},`)}\n0,9,4`, 'is the length: "d"'],
    [`${createRows((row) => `${row}\t${row + 1}\t2`)}\n0\t9\t1,500`, 'decimal: '],
    [`A,B,NA\n${createRows((row) => `n${row},n${row + 1},2`)}\nA,n9,1`, '"A" is also a node'],
    [`person,friend\n${createRows((row) => `n${row},n${row + 1}`)}`, 'no other line has "person"'],
    [`from,to,type\n${createRows((row) => `${row},${row + 1},`)}\n0,9,Directed`, 'line 2: "type"'],
    [`${createRows((row) => `${row} ${row + 1} 7 0.5`)}\n3 9 7 0.5`, 'are from, to and length'],
  ])('can contradict it: case %#', async (text, message) => {
    await expect(readText(text)).rejects.toMatchObject({
      code: 'ERR_AMBIGUOUS',
      message: expect.stringContaining(message),
    });
  });
});

test.each([
  ['1 2 1100000000\n2 3 1000000000\n', 'timestamps, not lengths. Using columns'],
  [createRows((row) => `${row % 7} ${row % 5} ${60 * row}`), 'timestamps'],
  ['from,to,time\n1,2,1100000000\n', 'columns: ["from","to"] gives'],
  ['% sym posweighted\n1 2 4\n', 'columns: ["1","2","3"] reads lengths'],
  ['% sym dynamic\n1 2 +1 5\n1 2 -1 6\n', 'removes edges'],
  ["1 2 {'cost': 2}\n2 3 {'time': 3}\n", 'is the length: "cost", "time"'],
  ["1 2 {'capacity': 2}\n", 'is the length: "capacity"'],
  [OSM2PGROUTING, 'columns: ["source","target","NAME"]'],
  ['from,to,oneway\n1,2,T\n', 'line 2: "oneway" is "T"'],
  ['Target,Type,Weight\na,Directed,1\n', 'are from, to and length'],
  ['source,target\nsource,a\n', 'header: true or header: false'],
  ['1 2 1.5\n#1 4 0\n#2 4 0\n2 3 2\n', 'commented out'],
  ['1 2\n2 NA\nNA 3\n3 4\n', 'line 2 has the key "NA"'],
])('an ambiguous file is rejected: case %#', async (text, message) => {
  await expect(readText(text)).rejects.toMatchObject({
    code: 'ERR_AMBIGUOUS',
    message: expect.stringContaining(message),
  });
});

test('the endpoints of an edge that is closed in both directions are not nodes', async () => {
  const graph = await readText('source,target,cost,reverse_cost\nx,y,-1,-1\na,b,1,1\n');
  expect(graph.nodes).toEqual(['a', 'b']);
});

test('ascending lengths of distinct edges are not timestamps', async () => {
  expect(await readEdges(createRows((row) => `${row} ${row + 1} ${row}`))).toContain('9-10:9');
});

test.each([
  ["1 2 {'weight': 2\n", 'closing brace'],
  ["1 2 {'weight': 2}\n", 'no column "wieght"', { columns: [0, 1, 'wieght'] }],
  ['source,target,cost,reverse_cost\n1,2,3,\n', 'line 2: the length is ""'],
  ['<?xml version="1.0"?>\n<graphml xmlns="x">\n<graph>\n', 'the GraphML format'],
  ['from,to,name,km\n1,2,"a\nb",3\n2,3,c,4\n', 'cannot span lines'],
  ['from,to,km\n,2,3\n2,3,4\n', 'a node in each of the columns "from" and "to"'],
  ['a,b,c\n1,2,red\n2,3,blue\n', 'If column "c" holds no lengths'],
  ['6,2,4,1\n6,5,-2,2\n', 'use columns: ["1","2"]', { columns: [0, 1, 2] }],
  ['source,target,cost\n1,2,-1\n', 'beside a column reverse_cost'],
  ['PK\x03\x04\0', 'xlsx file'],
  ['PAR1\x15\0', 'Parquet file'],
  ['<gexf version="1.2">\n', 'the GEXF format'],
  ['Creator "x"\ngraph\n[\n  node [\n', 'the GML format'],
  ['% title\n*Vertices 2\n1 "a"\n', 'the Pajek format'],
  ['// title\nstrict digraph "g" {\na -> b;\n}\n', 'the DOT format'],
  ['graph{a -- b}', 'the DOT format'],
  ['{\n "nodes": []\n}', 'the JSON format'],
])('%j is rejected with %j', async (text, message, options?) => {
  await expect(readText(text, options)).rejects.toThrow(message);
});

test('GraphML on one long line is rejected by name', async () => {
  await expect(readText(`<graphml>${'<node/>'.repeat(2 ** 18)}`)).rejects.toThrow('GraphML');
});

test('mixed graphs have the medoid energy that Floyd-Warshall gives, in every export', async () => {
  const size = 7;
  for (let seed = 0; seed < 15; seed++) {
    const random = createRandom(seed);
    // A ring keeps the graph strongly connected.
    const streets = Array.from({ length: 2 * size }, (_, index) => ({
      from: index % size,
      to: index < size ? (index + 1) % size : random.nextInt(size),
      length: 1 + random.nextInt(20),
      isOneWay: random.nextInt(2) === 0,
    }));
    const arcs = streets.flatMap(({ from, to, length, isOneWay }) => [
      [from, to, length],
      ...(isOneWay ? [] : [[to, from, length]]),
    ]);
    const distances = allDistances(size, arcs, true);
    const expected = Math.min(...distances.map((row) => row.reduce((a, b) => a + b))) / size;

    for (const [header, oneWay, twoWay] of [
      ['u,v,length,oneway', 'True', 'False'],
      ['Source,Target,Weight,Type', 'Directed', 'Undirected'],
      ['source,target,cost,reverse_cost', -1, undefined],
    ]) {
      const rows = streets.map(({ from, to, length, isOneWay }) =>
        [from, to, length, isOneWay ? oneWay : (twoWay ?? length)].join(),
      );
      const graph = await readText([header, ...rows].join('\n'));
      expect((await medoid(graph)).energy, `${seed} ${header}`).toBeCloseTo(expected, 12);
    }
  }
});

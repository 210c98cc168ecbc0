import { describe, expect, it } from 'vitest';
import { createCli } from './support.js';

const { run, runText, runJson } = createCli({
  'streets.csv': 'u,v,key,oneway,length\n1,2,0,False,5\n2,3,0,True,1\n3,1,0,True,9\n',
  'hops.txt': 'a b\nb caf\u0065\u0301\nx y\n',
  'costs.csv': 'from,to,km,minutes\na,b,1,9\nb,c,2,3\n',
  'roads.graphml': '<graphml>\n<graph>\n',
});

describe('the output of a graph command', () => {
  it.each(['medoid', 'kmedoids -k 2', 'inspect'])('%s names the length column', (command) => {
    const line = `${command} streets.csv --graph`;
    expect(runText(line).split('\n').slice(0, 3)).toEqual([
      'streets.csv: 3 nodes and 4 edges, directed',
      'Length: column "length"',
      'Columns: "u" (from), "v" (to), "length" (length), "oneway" (direction); not used: "key"',
    ]);
    expect(runJson(line).input).toMatchObject({ directed: true, columns: { length: 'length' } });
  });

  it('says that a graph has no lengths, and finds a node under its other Unicode spelling', () => {
    const output = runText('medoid hops.txt --graph --largest-component --candidates caf\u00e9');
    expect(output).toContain('undirected\nLength: 1 for every edge');
    expect(output).toContain('node caf\u0065\u0301');
  });

  it('advises flags that work', () => {
    const [, flag] = /(--columns \S+),NAME/.exec(run('medoid costs.csv --graph').stderr);
    expect(runJson(`medoid costs.csv --graph ${flag},minutes`)).toMatchObject({
      node: 'b',
      energy: 4,
    });
  });
});

describe('exemplars inspect --graph', () => {
  it('shows the components and first edges of a disconnected graph', () => {
    expect(runJson('inspect hops.txt --graph --top 1')).toMatchObject({
      edges: [['a', 'b', 1]],
      components: 2,
      largestComponent: 3,
    });
  });

  it('shows the columns, the first lines and the error of a rejected file', () => {
    const output = runText('inspect - --graph', { input: 'from,to,km,minutes\na,b,1,9\n' });
    expect(output).toMatch(/Columns: .*"km", "minutes"\n.*ERR_AMBIGUOUS[\s\S]*a,b,1,9/);
    expect(runJson('inspect roads.graphml --graph')).toMatchObject({
      firstLines: ['<graphml>', '<graph>'],
      error: { message: expect.stringContaining('GraphML') },
    });
  });

  it.each([
    ['inspect absent.txt --graph', 1],
    ['inspect hops.txt --directed', 2],
    ['inspect hops.txt --graph --sheet a', 2],
  ])('%s fails with status %i', (line, status) => {
    expect(run(line).status).toBe(status);
  });
});

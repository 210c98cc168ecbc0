import { expect, it } from 'vitest';
import { readContents } from './support.js';

const readMixed = (text: string, options = {}) =>
  readContents(text, { metric: 'gower', ...options });

/** The table's cells, with categories as text and missing cells as null. */
function listCells(table) {
  return table
    .toArray()
    .map((row) =>
      row.map((value, column) =>
        Number.isNaN(value) ? null : (table.layout.categories[column]?.[value] ?? value),
      ),
    );
}

const PEOPLE = `id,name,age,garage,zip,member,joined
1,Ann,31,None,02134,TRUE,2020-01-02
2,Bo,NA,double,10001,false,2021-03-04
3,Cy,45,,02134,true,
4,Di,"1,200.5",None,00501,FALSE,2020-01-03
5,Ed,none,single,10001,,2022-05-06
`;

it('reads categories and missing cells, and leaves out identifiers and dates', async () => {
  const table = await readMixed(PEOPLE);
  expect(table.columns).toEqual(['age', 'garage', 'zip', 'member']);
  expect(listCells(table)).toEqual([
    [31, 'None', '02134', 'true'],
    [null, 'double', '10001', 'false'],
    [45, null, '02134', 'true'],
    [1200.5, 'None', '00501', 'false'],
    [null, 'single', '10001', null],
  ]);
  expect(table.layout.labels.map(({ name, reason }) => `${name}: ${reason}`)).toEqual([
    'id: an id',
    'name: mostly unique',
    'joined: a date',
  ]);
  expect(table.labels.name.at(3)).toBe('Di');
});

it('uses the named columns, with dates as numbers and codes as categories', async () => {
  const table = await readMixed(PEOPLE, { columns: ['joined', 'id'], categorical: ['id'] });
  expect(listCells(table).slice(1, 3)).toEqual([
    [Date.UTC(2021, 2, 4), '2'],
    [null, '3'],
  ]);
});

it('keeps only numbers with allowMissing, and drops rows only on request', async () => {
  const text = 'a,b,kind,w\n1,,x,2\n2,-999,y,1\n3,4,x,5\n4,5\n';
  const options = { allowMissing: true, missingValues: [-999], weights: 'w' };
  const dropped = await readContents(text, { ...options, dropIncomplete: true });
  expect([listCells(dropped), dropped.dropped]).toEqual([[[3, 4]], [0, 1, 3]]);
  const table = await readContents(text.slice(0, -4), options);
  expect(listCells(table).flat()).toEqual([1, null, 2, null, 3, 4]);
  expect([...table.weights]).toEqual([2, 1, 5]);
});

it('types a column that is empty in the first rows', async () => {
  const lines = Array.from({ length: 3000 }, (_, row) => `${row % 7},${row < 2990 ? '' : row % 3}`);
  const table = await readContents(`a,b\n${lines.join('\n')}`, { allowMissing: true });
  expect(listCells(table).slice(2989, 2991).flat()).toEqual([0, null, 1, 2]);
});

it('reads a transposed table', async () => {
  const table = await readContents('gene,s1,s2\ng1,1,NA\ng2,3,4\n', {
    allowMissing: true,
    transpose: true,
  });
  expect(listCells(table).flat()).toEqual([1, 3, null, 4]);
});

it('reads a key that JSON rows omit, and never ignores a late one', async () => {
  const rows = Array.from({ length: 300 }, (_, row) => ({
    a: row % 4,
    b: row > 298 ? 'x' : undefined,
  }));
  const text = rows.map((row) => JSON.stringify(row)).join('\n');
  await expect(readMixed(text)).rejects.toThrow(/key "b" first appears/);
  const table = await readMixed(text, { columns: ['a', 'b'] });
  expect(listCells(table).slice(298).flat()).toEqual([2, null, 3, 'x']);
});

it.each([
  ['a,b\n1,x\n2,y\n3+,x\n', {}, /row 2 .* column "a" is "3\+".*categorical: \["a"\]/],
  ['a,w\n1,1\n2,\n', { weights: 'w' }, /row 1 .* column "w" is missing/],
  ['a,b\n1,x\n2,y\n', { columns: ['a'], categorical: ['b'] }, /"b", which is not among/],
  ['a,b\n1,2\n', { metric: 'euclidean', categorical: ['b'] }, /only with metric: "gower"/],
  ['a,b\n3,x\n-999,y\n5,x\n-999,y\n4,x\n', {}, /-999 is repeated.*missingValues: \[-999\];/],
])('rejects %j with %j', async (text, options, message) => {
  await expect(readMixed(text, options)).rejects.toThrow(message);
});

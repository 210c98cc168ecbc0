// `npm run demo`: both main jobs from the command line, on four years of Seattle's daily weather.
import './build.js';
import { run } from './run.js';

const table = 'node_modules/vega-datasets/data/seattle-weather.csv';
const options = ['--columns', 'precipitation,temp_max,temp_min,wind', '--standardize'];

function runExample(title: string, args: string[]): void {
  console.log(`\n# ${title}\n$ npx exemplars ${args.join(' ')}\n`);
  run(process.execPath, ['dist/cli/main.cjs', ...args]);
}

runExample('Which day in Seattle was the most typical?', ['medoid', table, ...options]);
runExample('Which extremes is every day a mixture of?', [
  'archetypes',
  table,
  '-k',
  '4',
  ...options,
]);

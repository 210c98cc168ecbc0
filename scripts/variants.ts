// `npm run test:variants`: the unit tests and the test suite on each instruction set below this
// CPU's best, which is the one that `npm test` runs.
import { createRequire } from 'node:module';
import { VARIANTS } from '../lib/native/loader.js';
import './build.js';
import { compile, developmentBuild, runUnitTests } from './compile.js';
import { runTool } from './run.js';

/** These spend their time in processes, browsers and servers, not in vector code. */
const EXCLUDED = 'test/{bullmq,cli,report}/**';

const { bestVariant } = createRequire(import.meta.url)('../build/Release/cpu.node');
for (const variant of VARIANTS.slice(VARIANTS.indexOf(bestVariant) + 1)) {
  compile(developmentBuild, [`exemplars-${variant}`]);
  console.log(`Testing the ${variant} build`);
  runUnitTests(developmentBuild, variant);
  runTool('vitest', 'vitest.mjs', ['run', '--exclude', EXCLUDED, ...process.argv.slice(2)], {
    env: { ...process.env, EXEMPLARS_VARIANT: variant },
  });
}

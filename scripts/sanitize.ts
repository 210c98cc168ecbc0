// `npm run test:sanitize`, on Linux with GCC. `thread` runs the job queue under ThreadSanitizer;
// `address` runs the C++ unit tests and the test suite, or the test files named after it, under
// ASan and UBSan. Default: both.
import { machine } from 'node:os';
import { join } from 'node:path';
import { bundle } from './bundle.js';
import { compile, runUnitTests } from './compile.js';
import { root, run, runTool } from './run.js';

/**
 * Node is not instrumented, so the runtime is preloaded, which a browser would not survive. The
 * other two files take minutes here, and reach no native code that the rest does not.
 */
const EXCLUDED = 'test/{report/**,bullmq/bullmq5.test.ts,algorithms/kmedoids/rare-rows.test.ts}';

function runThreadSanitizer(): void {
  const directory = 'build/thread-sanitizer';
  compile({ directory, settings: { EXEMPLARS_SANITIZE: 'thread' } }, ['queue-stress']);
  // GCC 12's runtime cannot start under the address randomisation of recent kernels.
  run('setarch', [machine(), '--addr-no-randomize', join(root, directory, 'queue-stress')], {
    env: { ...process.env, TSAN_OPTIONS: 'halt_on_error=1' },
  });
}

function runAddressSanitizer(filters: string[]): void {
  // Instrumented code causes false warnings in GCC.
  const settings = {
    EXEMPLARS_SANITIZE: 'address,undefined,float-cast-overflow',
    EXEMPLARS_WERROR: 'OFF',
  };
  const build = { directory: 'build/address-sanitizer', settings };
  const binaries = compile(build);
  runUnitTests(build);
  bundle();
  const runtime = run(process.env.CXX ?? 'c++', ['-print-file-name=libasan.so'], { stdio: 'pipe' });
  const options = ['--exclude', EXCLUDED, '--testTimeout', '600000'];
  runTool('vitest', 'vitest.mjs', ['run', ...options, ...filters], {
    env: {
      ...process.env,
      EXEMPLARS_BINARIES: binaries,
      EXEMPLARS_SANITIZED: '1',
      LD_PRELOAD: `${runtime.trim()} libstdc++.so.6`,
      // Node leaks at exit on purpose.
      ASAN_OPTIONS: 'detect_leaks=0:allocator_may_return_null=1',
      UBSAN_OPTIONS: 'print_stacktrace=1',
    },
  });
}

const [sanitizer, ...filters] = process.argv.slice(2);
if (sanitizer !== 'address') runThreadSanitizer();
if (sanitizer !== 'thread') runAddressSanitizer(filters);

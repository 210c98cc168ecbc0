// The action of binding.gyp: builds one addon and leaves it, with the shared libraries that it
// needs, where prebuildify looks. Run by node-gyp alone, it builds all that this CPU needs.
import { cpSync } from 'node:fs';
import { basename } from 'node:path';
import { compile } from '../compile.js';

const { build = { directory: 'build/cmake-js', settings: {} }, name } = JSON.parse(
  process.env.EXEMPLARS_GYP_JOB ?? '{}',
);
cpSync(compile(build, name && [name]), process.argv[2], {
  recursive: true,
  filter: (path) => !name || !path.endsWith('.node') || basename(path) === `${name}.node`,
});

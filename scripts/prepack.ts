// Before `npm pack`: everything that is published, with prebuilds for this machine alone.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from './bundle.js';
import { writeLicenses } from './licenses.js';
import { hostTarget, prebuild } from './prebuild.js';
import { root } from './run.js';

rmSync(join(root, 'prebuilds'), { recursive: true, force: true });
prebuild(hostTarget);
bundle();
writeLicenses();

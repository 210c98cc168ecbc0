/** Windows has no `ulimit`, and a signal that one process sends another cannot be handled. */
export const isPosix = process.platform !== 'win32';

/** Set by `npm run test:tarball`. Each use names the fault of wine that it avoids. */
export const isWine = process.env.EXEMPLARS_TEST_HOST === 'wine';

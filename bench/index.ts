// Everything that a suite needs.
export * from './cache.js';
export * from './data/files.js';
export * from './data/generate.js';
export * from './data/glosses.js';
export * from './data/points.js';
export * from './harness/chart.js';
export * from './harness/suite.js';
export * from './harness/table.js';

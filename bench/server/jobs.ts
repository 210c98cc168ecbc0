// The mix of work that the load benchmark asks for.
import { archetypes, medoid } from 'exemplars';
import { asFloat32, blobs } from '../index.js';

const few = blobs(20, 8, 2);
const many = asFloat32(blobs(50_000, 32, 10));
const table = blobs(100_000, 16, 30);

export const JOBS = {
  tiny: () => medoid(few),
  medium: () => medoid(many),
  long: () => archetypes(table, { k: 10 }),
};

export type Kind = keyof typeof JOBS;
export type Counts = Record<Kind, number>;

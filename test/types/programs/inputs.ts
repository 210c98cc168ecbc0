import type { Graph, Points } from 'exemplars';

export declare const points: Points;
export declare const rows: number[][];
export declare const records: { id: string; x: number; y: number }[];
export declare const words: string[];
export declare const graph: Graph<string>;
export declare const distance: (a: string, b: string) => number;
export declare function expectType<Expected>(value: Expected): void;

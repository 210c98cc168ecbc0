// What a suite is made of. See docs/benchmarks/README.md.

/** What a contender found. Each field is a column; `seconds` replaces the measured time. */
export type Answer = Record<string, number | string | boolean>;

export interface Bench {
  threads: number;
  /** The outcomes of the contenders listed before this one. */
  earlier: Record<string, Outcome | undefined>;
  /** Times `work`, calling it as often as a steady figure needs, and returns its last result. */
  time<T>(work: () => T | Promise<T>): Promise<T>;
}

export interface PythonContender {
  file: string;
  name: string;
  options: object;
}

export type Contender<Input> =
  ((input: Input, bench: Bench) => Answer | Promise<Answer>) | PythonContender;

export interface Case<Input extends object = object> {
  name: string;
  /** JSON values, typed arrays and points, nested at will. Made once, outside every contender. */
  input(): Input | Promise<Input>;
  /** Run in order. Ratios are to the first whose name starts with "exemplars". */
  contenders: Record<string, Contender<Input>>;
  /** Fields on which all must agree, each with its relative tolerance. */
  agree?: Record<string, number>;
  /** Fields, such as a loss, on which ours may be above a peer's by this fraction at most. */
  noHigher?: Record<string, number>;
  threads?: number;
  /** The seconds that one call may take, unless `--cap` is given. */
  cap?: number;
  /** Left out unless `--all` or `--only` is given. */
  slow?: boolean;
}

export interface Outcome {
  status: 'done' | 'capped' | 'failed';
  answer: Answer;
  /** The median time of a call; if capped, the cap. */
  seconds?: number;
  /** The process's peak resident memory during the first call, and how much that call added. */
  peakBytes?: number;
  addedBytes?: number;
}

/** Outcomes by case and contender. */
export type Results = Record<string, Record<string, Outcome>>;

/** The exports of a file in bench/suites. */
export interface Suite {
  cases: Case[];
  /** Prints further tables or writes charts, from the cases that ran. */
  summarize?(results: Results): void | Promise<void>;
}

/** Lets TypeScript infer the contenders' input from `input()`. */
export function benchCase<Input extends object>(definition: Case<Input>): Case {
  return definition as unknown as Case;
}

/** The function `name(bench, **input, **options)` of `bench/peers/<file>`. */
export function python(file: string, name: string, options: object = {}): PythonContender {
  return { file, name, options };
}

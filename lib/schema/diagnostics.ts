export type TerminationReason = 'exact' | 'converged' | 'maxIterations' | 'completed' | 'timeLimit';

/** How a result was computed. Native results have these fields at their top level. */
export interface Diagnostics {
  /** The algorithm that ran. */
  algorithm: string;
  /** The iterations of its main loop. */
  iterations: number;
  terminationReason: TerminationReason;
}

export function getDiagnostics(nativeResult: Diagnostics): Diagnostics {
  const { algorithm, iterations, terminationReason } = nativeResult;
  return { algorithm, iterations, terminationReason };
}

export interface WithDiagnostics {
  /** How the result was computed. */
  readonly diagnostics: Diagnostics;
}

/** For a model or a Map. The property is not enumerable, so equal contents still compare equal. */
export function attachDiagnostics<T extends object>(result: T, nativeResult: Diagnostics) {
  const value = getDiagnostics(nativeResult);
  return Object.defineProperty(result, 'diagnostics', { value }) as T & WithDiagnostics;
}

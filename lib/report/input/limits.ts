// The command line reads this before it loads the rest of the report.

/** The rows that a medoid's page ranks, unless the result has a `top` of its own. */
export const RANKED_ROWS = 5;

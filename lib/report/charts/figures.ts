// The JSON that a page embeds for each chart, which the browser draws.

export interface Dot {
  x: number;
  y: number;
  color: string;
  /** The tooltip. */
  tip: string;
}

export interface Marker extends Dot {
  name: string;
}

/** One column of one representative. */
export interface ProfileEntry {
  /** In standard deviations from the column's mean. */
  score: number;
  value: string;
  /** The central 95% of its values in bootstrap refits. */
  interval?: { scores: number[]; text: string };
}

export interface Band {
  name: string;
  color: string;
  /** Written at the end of the band. */
  text: string;
}

export interface Figures {
  profile: { columns: string[]; entries: ProfileEntry[]; color: string; maxScore: number };
  overview: { ranges: [number, number][]; domain: number[]; columns: number; color: string };
  /** The first line is the medoid's. */
  series: { lines: [step: number, value: number][][]; domain: number[]; color: string };
  heatmap: { columns: string[]; names: string[]; entries: ProfileEntry[][]; maxScore: number };
  simplex: { dots: Dot[]; corners: Marker[] };
  scatter: { dots: Dot[]; markers: Marker[]; xTitle: string; yTitle?: string; aspect?: number };
  /** x is the longitude, and y the latitude. */
  map: { dots: Dot[]; markers: Marker[] };
  histogram: {
    counts: number[];
    end: number;
    xTitle: string;
    yTitle: string;
    color: string;
    mean?: number;
  };
  /** Each value is a fraction. */
  curve: {
    points: { k: number; value: number }[];
    chosen: number;
    yTitle: string;
    isTall?: boolean;
  };
  sizes: { bands: (Band & { size: number; capacity?: number })[]; xTitle: string };
  silhouettes: { bands: (Band & { values: number[] })[]; mean: number };
}

export type ChartKind = keyof Figures;

export interface FinderColumn {
  heading: string;
  /**
   * A `group` is a position in `groups`. A `mixture` lists archetypes, each followed by its part in
   * thousandths. A `score` lies from −1 to 1.
   */
  kind: 'index' | 'text' | 'group' | 'number' | 'distance' | 'score' | 'permille' | 'mixture';
  groups?: [name: string, color: string][];
  /** Only `index` and `text` have values for dropped rows. */
  values: (string | number | number[])[];
}

/** The table of all rows. Its first column is the `index`. */
export interface Finder {
  /** The number of rows that were not dropped. Dropped rows follow them. */
  keptCount: number;
  columns: FinderColumn[];
}

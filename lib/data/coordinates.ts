// Which columns `haversine` measures, by their names. Files and in-memory points share this rule.

export type Axis = 'longitude' | 'latitude';

/** The axis in a name such as "lat", "pickup_longitude" or "LON1". */
function findNamedAxis(name: string): Axis | undefined {
  const words = splitWords(name);
  const axes = words.flatMap((word): Axis[] => {
    if (/^lat(itude)?$/.test(word)) return ['latitude'];
    return /^(lon|lng|long|longitude)$/.test(word) ? ['longitude'] : [];
  });
  // "latLng[0]" is the first element of a pair.
  return axes.length > 1 ? (axes[Number(words.at(-1))] ?? axes.at(-1)) : axes[0];
}

/**
 * The axis in each name without word boundaries, such as "INTPTLAT". It counts only if another of
 * `names` has the other axis in the same position, which rules out "plate" and "along".
 */
function findJoinedAxes(names: readonly string[]): (Axis | undefined)[] {
  const listStems = (name: string, pattern: RegExp): string[] =>
    Array.from(name.matchAll(pattern), ({ 0: match, index }) =>
      `${name.slice(0, index)}*${name.slice(index + match.length)}`.toLowerCase(),
    );
  const latitudes = names.map((name) => listStems(name, /lat(itude)?/gi));
  const longitudes = names.map((name) => listStems(name, /lng|lon(g(itude)?)?/gi));
  const [allLatitudes, allLongitudes] = [new Set(latitudes.flat()), new Set(longitudes.flat())];
  return names.map((_, index) => {
    if (latitudes[index].some((stem) => allLongitudes.has(stem))) return 'latitude';
    return longitudes[index].some((stem) => allLatitudes.has(stem)) ? 'longitude' : undefined;
  });
}

function findNamedAxes(names: readonly string[]): (Axis | undefined)[] {
  const axes = names.map(findNamedAxis);
  return axes.some(Boolean) ? axes : findJoinedAxes(names);
}

/** As in GIS software, x or the easting is the longitude, and y or the northing is the latitude. */
function findCartesianAxis(name: string): Axis | undefined {
  const word = splitWords(name).find((word) =>
    /^([xy](coord(inate)?)?|(east|north)ing)$/.test(word),
  );
  return word === undefined ? undefined : /^[xe]/.test(word) ? 'longitude' : 'latitude';
}

function splitWords(name: string): string[] {
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.match(/\p{L}+|\d+/gu) ?? [];
}

/** The axis of the first of two columns; undefined if their names do not determine it. */
export function findFirstAxis(names: readonly string[] | undefined): Axis | undefined {
  if (names?.length !== 2) return undefined;
  for (const findAxes of [findNamedAxes, () => names.map(findCartesianAxis)]) {
    const [first, second] = findAxes(names);
    if (first !== second) return first ?? (second === 'latitude' ? 'longitude' : 'latitude');
  }
  return undefined;
}

/**
 * The indices in `names` of the longitude and the latitude. Two columns keep their order unless
 * their names reverse it. Among more, the result is undefined unless exactly one has each axis.
 */
export function findCoordinates(names: readonly string[]): [number, number] | undefined {
  if (names.length === 2) return findFirstAxis(names) === 'latitude' ? [1, 0] : [0, 1];
  const namedAxes = findNamedAxes(names);
  // With z, x and y may be the components of a vector.
  const isCartesian = !namedAxes.some(Boolean) && !names.some((name) => /^z$/i.test(name));
  const axes = isCartesian ? names.map(findCartesianAxis) : namedAxes;
  const [longitude, latitude] = [axes.indexOf('longitude'), axes.indexOf('latitude')];
  const isUnique = longitude >= 0 && latitude >= 0 && axes.filter(Boolean).length === 2;
  return isUnique ? [longitude, latitude] : undefined;
}

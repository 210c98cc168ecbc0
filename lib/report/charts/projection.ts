// An equal-area projection that is centred on the data, wherever on the globe that lies.

import {
  type GeoProjection,
  geoAzimuthalEqualArea,
  geoCentroid,
  geoDistance,
  geoEqualEarth,
} from 'd3-geo';

export type Position = [longitude: number, latitude: number];

/** Beyond this angle from its centre, an azimuthal projection distorts more than a world map. */
const MAX_AZIMUTHAL_RADIANS = 1.1;
/** In pixels for each radian: one pixel is about a metre. */
export const MAX_SCALE = 6e6;
/** Where all positions coincide, the map is some 1,000 km wide. */
const SINGLE_POINT_SCALE = 5000;
const PADDING = 28;

export function fitProjection(positions: Position[], width: number, height: number): GeoProjection {
  const centre = geoCentroid({ type: 'MultiPoint', coordinates: positions });
  const isRegional = positions.every((point) => geoDistance(point, centre) < MAX_AZIMUTHAL_RADIANS);
  const projection = isRegional
    ? geoAzimuthalEqualArea().rotate([-centre[0], -centre[1]]).clipAngle(150)
    : geoEqualEarth().rotate([-findCentralMeridian(positions), 0]);

  projection.scale(1).translate([0, 0]);
  const points = positions.map((position) => projection(position) as number[]);
  const [x, y] = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    const [min, max] = [Math.min(...values), Math.max(...values)];
    return { centre: (min + max) / 2, span: max - min };
  });
  const fitted = Math.min((width - 2 * PADDING) / x.span, (height - 2 * PADDING) / y.span);
  const scale = fitted === Infinity ? SINGLE_POINT_SCALE : Math.min(fitted, MAX_SCALE);
  return projection
    .scale(scale)
    .translate([width / 2 - scale * x.centre, height / 2 - scale * y.centre]);
}

/** The meridian opposite the widest gap between longitudes, so that the map's edge cuts no cluster. */
function findCentralMeridian(positions: Position[]): number {
  const longitudes = positions.map(([longitude]) => ((longitude % 360) + 360) % 360);
  longitudes.sort((a, b) => a - b).push(longitudes[0] + 360);
  const gaps = longitudes.slice(1).map((longitude, index) => longitude - longitudes[index]);
  const widest = gaps.indexOf(Math.max(...gaps));
  return longitudes[widest] + gaps[widest] / 2 - 180;
}

// Parquet has no type for durations: Arrow writers store an INT64, and record the real type in the
// footer's "ARROW:schema". That is a FlatBuffer, whose field ids come from Arrow's Schema.fbs.

const [MESSAGE_HEADER, SCHEMA_FIELDS] = [2, 1];
const [FIELD_NAME, FIELD_TYPE_ID, FIELD_TYPE, DURATION_UNIT] = [0, 2, 3, 0];
const DURATION_TYPE_ID = 18;
const UNITS = ['s', 'ms', 'us', 'ns'];
const DEFAULT_UNIT = 'ms';

/** The unit of each column of durations, by name. */
export function findDurationUnits(base64Schema: string): Map<string, string> {
  const message = Buffer.from(base64Schema, 'base64');
  // Arrow 0.15 added a continuation marker before the message's length.
  const bytes = message.subarray(message.readInt32LE(0) === -1 ? 8 : 4);
  const dereference = (offset: number): number => offset + bytes.readUInt32LE(offset);
  /** Returns 0 for a field that has its default value. */
  const findField = (table: number, id: number): number => {
    const vtable = table - bytes.readInt32LE(table);
    const entry = 4 + 2 * id;
    const offset = entry < bytes.readUInt16LE(vtable) ? bytes.readUInt16LE(vtable + entry) : 0;
    return offset && table + offset;
  };
  const getChild = (table: number, id: number): number => dereference(findField(table, id));

  const units = new Map<string, string>();
  const fields = getChild(getChild(dereference(0), MESSAGE_HEADER), SCHEMA_FIELDS);
  for (let index = 0; index < bytes.readUInt32LE(fields); index++) {
    const field = dereference(fields + 4 + 4 * index);
    if (bytes[findField(field, FIELD_TYPE_ID)] !== DURATION_TYPE_ID) continue;
    const name = getChild(field, FIELD_NAME);
    const unit = findField(getChild(field, FIELD_TYPE), DURATION_UNIT);
    units.set(
      bytes.toString('utf8', name + 4, name + 4 + bytes.readUInt32LE(name)),
      unit ? UNITS[bytes.readInt16LE(unit)] : DEFAULT_UNIT,
    );
  }
  return units;
}

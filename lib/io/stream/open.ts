import { ExemplarsError } from '../../errors.js';
import { type OpenOptions, openSchema } from '../../schema/files.js';
import { validateOptions } from '../../schema/option.js';
import type { Source } from '../source.js';
import { checkColumns, mergeSummaries } from '../table/audit.js';
import { assertSameSchema, inheritColumns } from './options.js';
import { openPart, type Part } from './part.js';
import { PointFiles } from './points.js';

/**
 * Opens one file, or several as one set of rows, to be read block by block. Takes what `readPoints`
 * takes. See docs/scale.md.
 */
export async function openPoints(
  sources: Source | readonly Source[],
  options?: OpenOptions,
): Promise<PointFiles> {
  const openOptions: OpenOptions = validateOptions(options, openSchema);
  const [first, ...later]: Source[] = Array.isArray(sources) ? sources : [sources];
  if (Array.isArray(sources) && sources.length === 0) {
    throw new ExemplarsError('ERR_EMPTY', 'sources is empty; expected at least one file');
  }
  let { summary: total, ...firstPart } = await openPart(first, openOptions);
  const parts: Part[] = [firstPart];
  const { layout } = parts[0];
  try {
    for (const source of later) {
      const { summary, ...part } = await openPart(source, inheritColumns(openOptions, layout));
      parts.push(part);
      assertSameSchema(part.layout, layout, openOptions);
      total = mergeSummaries(total, summary);
    }
    checkColumns(layout, total, openOptions);
  } catch (error) {
    await Promise.all(parts.map((part) => part.close()));
    throw error;
  }
  return new PointFiles(parts);
}

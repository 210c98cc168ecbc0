import { archetypes, inheritOptions } from '../../algorithms/archetypes/archetypes.js';
import { ArchetypeModel } from '../../algorithms/archetypes/model.js';
import { archetypeSchema } from '../../schema/archetypes.js';
import { samplingSchema } from '../../schema/coreset.js';
import { requireOption } from '../../schema/option.js';
import { stringOption } from '../../schema/validators.js';
import type { CommandDefinition } from '../command.js';
import * as flag from '../flags.js';
import { getColumnOrder, readModel } from '../input/model.js';
import { callOnRows, openInput } from '../input/table.js';
import { describeArchetypes } from '../output/archetypes.js';
import { createReport } from '../output/report.js';
import { createMixtureScorer, scoreAsRecords } from '../output/scores.js';
import { summarizeTable } from '../output/summary.js';
import { writeOutputs } from '../output/write.js';

const flags = {
  ...flag.selectFlags(archetypeSchema),
  init: stringOption.with(flag.getHelp(archetypeSchema.init)),
  coreset: samplingSchema.size
    .withFlag('Fit on a coreset of M draws alone', 'M')
    .with({ isRequired: false }),
  coresetMethod: samplingSchema.method.with({ dependency: 'coreset' }),
  out: flag.createOutFlag("each row's mixture"),
  save: flag.save,
  report: flag.report,
  ...flag.commonFlags,
};

export const command: CommandDefinition<typeof flags> = {
  summary: 'The k extremes of which every row is a mixture',
  operands: ['FILE'],
  flags,
  examples: [
    'customers.csv -k 5 --standardize --out mixtures.csv',
    'customers.csv -k 2-10 --standardize --save model.json',
    'customers.csv -k 4 --method archetypoids --robust --bootstrap 50',
  ],
  async run([file], values) {
    const { coreset: size, coresetMethod: method, threads } = values;
    requireOption(values.k ?? (values.init || undefined), 'k');
    const init = values.init ? ArchetypeModel.fromJSON(await readModel(values.init)) : undefined;
    const coreset = size ? { size, method } : undefined;
    const options = inheritOptions({
      ...flag.pickFlagValues(values, archetypeSchema),
      init,
      coreset,
    });
    const { standardize, robust } = options;
    const input = await openInput(
      file,
      { ...values, standardize },
      robust ? { option: 'robust' } : undefined,
    );
    const model = await callOnRows(input, (onProgress) =>
      archetypes(input.points, { ...options, weights: input.weights, onProgress }),
    );
    const serialized = {
      ...model.toJSON(),
      sources: model.sources.map((sources) =>
        sources.map(({ index, weight }) => ({ index: input.getFileIndex(index), weight })),
      ),
      notes: model.notes.map((note) => ({ ...note, index: input.getFileIndex(note.index) })),
      outliers: model.outliers?.map(input.getFileIndex),
    };
    await writeOutputs(summarizeTable(input), values, {
      text: () => describeArchetypes(model, input),
      save: async () => ({ ...serialized, ...(await getColumnOrder(file, input.layout, values)) }),
      json: () => ({ ...serialized, diagnostics: model.diagnostics }),
      report: () => createReport(model, input, { threads }),
      out: () => scoreAsRecords(input, createMixtureScorer(model, threads)),
    });
  },
};

// Builds a commander command from a schema of options.
import { type Command, Option as Flag } from 'commander';
import { ExemplarsError } from '../errors.js';
import type { FlagSyntax, InputOptions, Schema } from '../schema/option.js';
import { createUsageError, getFlagName } from './errors.js';
import { selectFlags, tableFlags } from './flags.js';
import { checkOutputs } from './output/files.js';

export interface CommandDefinition<S extends Schema = Schema> {
  summary: string;
  alias?: string;
  /** The names of the positional arguments. All are required. */
  operands: string[];
  flags: S;
  examples: string[];
  /** Set if `--out` defaults to standard output. */
  printsRows?: boolean;
  run(operands: string[], values: InputOptions<S>): Promise<void>;
}

/** The flags that may name a further input file. */
const TABLE_FLAGS = ['nodeWeights', 'weights', 'sites', 'capacities', 'demands'];

const PARSERS: Record<Exclude<FlagSyntax, 'switch'>, (text: string, previous?: []) => unknown> = {
  text: (text) => text,
  number: parseNumber,
  range(text) {
    const [, min, max] = /^(\d+)(?:-|\.\.|:)(\d+)$/.exec(text) ?? [];
    return min === undefined ? parseNumber(text) : { min: Number(min), max: Number(max) };
  },
  /** A repeated flag appends to the list. */
  list: (text, previous = []) => [...previous, ...splitList(text)],
  numbers(text, previous) {
    const entries = splitList(text).map((entry) => entry.split(/=(?=[^=]*$)/));
    if (entries.every(({ length }) => length === 1)) return splitList(text).map(parseNumber);
    const named = entries.map(([name, value = '']) => [name.trim(), parseNumber(value)]);
    return { ...previous, ...Object.fromEntries(named) };
  },
};

/** Splits at commas outside double quotes. */
function splitList(text: string): string[] {
  return Array.from(text.matchAll(/"([^"]*)"|[^,]+/g), ([match, quoted]) => quoted ?? match.trim());
}

/** Other text is returned as it is, for the validator to quote. */
function parseNumber(text: string): number | string {
  return text.trim() === '' || Number.isNaN(Number(text)) ? text : Number(text);
}

export function addCommand(program: Command, name: string, definition: CommandDefinition): void {
  const { summary, alias, operands, flags, examples, printsRows } = definition;
  const exampleLines = examples.map((example) => `  exemplars ${name} ${example}`);
  const command = program
    .command([name, ...operands.map((operand) => `<${operand}>`)].join(' '))
    .description(summary)
    .addHelpText('after', ['\nExamples:', ...exampleLines].join('\n'));
  if (alias) command.alias(alias);
  for (const [key, option] of Object.entries(selectFlags(flags))) {
    command.addOption(createFlag(key, option));
  }
  command.action(async () => {
    const values = command.opts();
    for (const option of Object.keys(values)) {
      const { dependency } = flags[option].settings;
      if (!dependency || dependency in values) continue;
      throw createUsageError({ option }, ' does not apply without ', { option: dependency });
    }
    if (printsRows && !values.json) values.out ??= '-';
    const tables = TABLE_FLAGS.flatMap((key) =>
      typeof values[key] === 'string' ? values[key] : [],
    );
    await checkOutputs([...command.args, ...tables], values);
    // Only `--save` may replace the model of `--init`.
    if (values.init) await checkOutputs([String(values.init)], { ...values, save: undefined });
    await definition.run(command.args, values);
  });
}

/** Defaults are only displayed: the library applies them, so that absent flags stay absent. */
function createFlag(key: string, { validate, settings }: Schema[string]): Flag {
  const { syntax = 'text', help, placeholder = 'VALUE', choices, defaultValue } = settings;
  const name = getFlagName(key);
  const names = key.length === 1 ? `${name}, -${name}` : name;
  const choiceList = choices ? `: ${choices.join(choices.length === 2 ? ' or ' : ', ')}` : '';
  const defaultText = defaultValue === undefined ? '' : ` (default: ${defaultValue})`;
  const isForGraphs = key === 'graph' || settings.dependency === 'graph';
  const flag = new Flag(
    syntax === 'switch' ? names : `${names} <${placeholder}>`,
    help + choiceList + defaultText,
  )
    .helpGroup(isForGraphs ? 'Graphs:' : key in tableFlags ? 'Reading the file:' : 'Options:')
    .conflicts([...(settings.conflicts ?? [])])
    .makeOptionMandatory(settings.isRequired ?? false);
  // `--no-header` is a switch of its own, so that it can conflict with `--header`.
  flag.negate = false;
  if (syntax === 'switch') return flag;
  return flag.argParser((text, previous) => {
    // commander would take the next flag for this one's value.
    if (text.startsWith('--') && process.argv.includes(text)) {
      throw createUsageError(`${name} needs a value: ${name} ${placeholder}`);
    }
    const value = PARSERS[syntax](text, previous as []);
    try {
      validate(value, key);
    } catch (error) {
      throw error instanceof ExemplarsError ? createUsageError(error.parts) : error;
    }
    return value;
  });
}

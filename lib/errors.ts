/** The stable name of an error's cause. docs/api.md and the pages that it links describe each. */
export const ERROR_CODES = [
  'ERR_AMBIGUOUS',
  'ERR_BAD_MESSAGE',
  'ERR_CANCELLED',
  'ERR_CLOSED',
  'ERR_DISCONNECTED',
  'ERR_EMPTY',
  'ERR_FILE_ACCESS',
  'ERR_FILE_CHANGED',
  'ERR_FILE_FORMAT',
  'ERR_INCOMPATIBLE',
  'ERR_INCOMPLETE_ROW',
  'ERR_INFEASIBLE',
  'ERR_INPUT_CHANGED',
  'ERR_INTERNAL',
  'ERR_INVALID_DISTANCE',
  'ERR_INVALID_INPUT',
  'ERR_INVALID_MODEL',
  'ERR_INVALID_OPTION',
  'ERR_MISSING_PEER',
  'ERR_MODEL_VERSION',
  'ERR_NEEDS_MEMORY',
  'ERR_NO_BINARY',
  'ERR_NO_COLUMNS',
  'ERR_NO_LABELS',
  'ERR_NO_WORKERS',
  'ERR_NOT_A_NUMBER',
  'ERR_NOT_DISTANCES',
  'ERR_NOT_FINITE',
  'ERR_OUT_OF_MEMORY',
  'ERR_OUT_OF_RANGE',
  'ERR_OUTSIDE_ROOT',
  'ERR_REDIS',
  'ERR_SHAPE',
  'ERR_TOO_LARGE',
  'ERR_UNKNOWN_COLUMN',
  'ERR_UNKNOWN_NODE',
  'ERR_UNKNOWN_OPTION',
  'ERR_USAGE',
  'ERR_WORKER_LOST',
  'ERR_ZERO_VECTOR',
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

/** An option in a message, which the command line formats as a flag. */
export interface OptionReference {
  /** Its name in the API. A nested one has dots, as in `k.max`. */
  option: string;
  /** A value to suggest. `{ option: 'skip', value: 2 }` is `skip: 2`, or `--skip 2`. */
  value?: unknown;
  /** The API's equivalent, where that is not an option. */
  apiText?: string;
}

/** Text, or its parts in order. It is plain data, so it can be sent to another thread. */
export type Message = string | OptionReference | readonly Message[];

/** Every error of this package. The message names the argument, the location and what was expected. */
export class ExemplarsError extends Error {
  override readonly name = 'ExemplarsError';
  readonly code: ErrorCode;
  readonly #parts: Message;

  constructor(code: ErrorCode, message: Message, options?: ErrorOptions) {
    super(formatMessage(message), options);
    this.code = code;
    this.#parts = message;
  }

  /** The message before formatting, for `formatMessage`. */
  get parts(): Message {
    return this.#parts;
  }

  /** The names of the options that the message mentions. */
  get optionNames(): string[] {
    const names = flattenMessage(this.#parts).flatMap((part) =>
      typeof part === 'string' ? [] : part.option,
    );
    return [...new Set(names)];
  }
}

export function formatMessage(message: Message, formatOption = formatApiOption): string {
  return flattenMessage(message)
    .map((part) => (typeof part === 'string' ? part : formatOption(part)))
    .join('');
}

function flattenMessage(message: Message): (string | OptionReference)[] {
  return Array.isArray(message) ? message.flatMap(flattenMessage) : [message as OptionReference];
}

function formatApiOption({ option, value, apiText }: OptionReference): string {
  return apiText ?? (value === undefined ? option : `${option}: ${JSON.stringify(value)}`);
}

/** An error of the form "k is 2.5; expected an integer". */
export function createInvalidValueError(
  code: ErrorCode,
  location: Message,
  value: unknown,
  expected: Message,
): ExemplarsError {
  return new ExemplarsError(code, [location, ` is ${describeValue(value)}; expected `, expected]);
}

/** As `createInvalidValueError`, with the code for how `value` fails to be a number in range. */
export function createInvalidNumberError(
  location: Message,
  value: unknown,
  expected: string,
): ExemplarsError {
  const rangeCode = Number.isFinite(value) ? 'ERR_OUT_OF_RANGE' : 'ERR_NOT_FINITE';
  const code = typeof value === 'number' ? rangeCode : 'ERR_NOT_A_NUMBER';
  return createInvalidValueError(code, location, value, expected);
}

/** ERR_INVALID_OPTION, with a message that starts with the option's name. */
export function createOptionError(option: string, ...problem: Message[]): ExemplarsError {
  return new ExemplarsError('ERR_INVALID_OPTION', [{ option }, ' ', problem]);
}

const MAX_QUOTED_LENGTH = 60;

/** A short description of any value, for a message. */
export function describeValue(value: unknown): string {
  switch (typeof value) {
    case 'string':
      return JSON.stringify(
        value.length > MAX_QUOTED_LENGTH ? `${value.slice(0, MAX_QUOTED_LENGTH)}…` : value,
      );
    case 'bigint':
      return `${value}n`;
    case 'function':
      return 'a function';
    case 'object':
      if (value === null) return 'null';
      if (Array.isArray(value)) return `an array of ${value.length}`;
      if (value instanceof Promise) return 'a Promise';
      return ArrayBuffer.isView(value) ? `a typed array (${value.constructor.name})` : 'an object';
    default:
      return String(value);
  }
}

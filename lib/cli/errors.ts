import { ExemplarsError, formatMessage, type Message, type OptionReference } from '../errors.js';

export function createUsageError(...message: Message[]): ExemplarsError {
  return new ExemplarsError('ERR_USAGE', message);
}

/** `dropIncomplete` is `--drop-incomplete`, `tls.ca` is `--tls-ca`, and `k` or `k.max` is `-k`. */
export function getFlagName(option: string): string {
  const name = option
    .replace(/\.(min|max|size)$/, '')
    .replace(/\.|(?=[A-Z])/g, '-')
    .toLowerCase();
  return name.length === 1 ? `-${name}` : `--${name}`;
}

/** A message with its options as they are typed on the command line. */
export function formatCliMessage(message: Message): string {
  return formatMessage(message, formatFlag);
}

export function formatFlag({ option, value }: OptionReference): string {
  const flag = getFlagName(option);
  if (value === undefined || value === true) return flag;
  if (value === false) return option === 'directed' ? '--undirected' : `--no-${flag.slice(2)}`;
  const argument = String(value) || 'none';
  return argument.startsWith('-') ? `${flag}=${argument}` : `${flag} ${argument}`;
}

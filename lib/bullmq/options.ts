// The options that locate a queue. Their values are secrets, so no error message quotes them.
import { createSecureContext } from 'node:tls';
import { createOptionError, type ExemplarsError } from '../errors.js';
import { type InputOptions, Option, type Validator, validateOptions } from '../schema/option.js';
import { customOption } from '../schema/validators.js';

/** As in `tls.connect()`. Certificates and keys are PEM text, not paths. */
export interface TlsOptions {
  /** The certificate authorities to trust. Default: those of Node. */
  ca?: string | Buffer;
  /** The client's certificate and its private key, if the server requires them. */
  cert?: string | Buffer;
  key?: string | Buffer;
  /** The name to send (SNI) and to expect in the server's certificate. Default: the URL's host. */
  servername?: string;
}

/** ioredis takes any of its options from a URL, where they would override ours. */
const URL_PARAMETERS = ['db', 'family', 'username', 'password'];

function createSecretError(name: string, expected: string): ExemplarsError {
  return createOptionError(name, `is not valid; expected ${expected}`);
}

function isPercentEncoded(text: string): boolean {
  try {
    return decodeURIComponent(text) !== '';
  } catch {
    return false;
  }
}

const checkUrl: Validator<string> = (value, name) => {
  const url = typeof value === 'string' && URL.canParse(value) ? new URL(value) : undefined;
  // An unescaped / ? or # in a password makes its start parse as the host.
  const hasHost =
    url?.hostname && /^\/?\d*$/.test(url.pathname) && !/[@#]/.test(url.search + url.hash);
  if (!hasHost || !/^rediss?:$/.test(url.protocol) || !isPercentEncoded(url.href)) {
    const format = 'redis://[user:password@]host[:port][/db], with the password percent-encoded';
    throw createSecretError(name, format);
  }
  if ([...url.searchParams.keys()].every((key) => URL_PARAMETERS.includes(key))) return url.href;
  const advice = 'in place of keyPrefix, set queue';
  throw createSecretError(name, `no URL parameters but ${URL_PARAMETERS.join(', ')}; ${advice}`);
};

const checkPem: Validator<string | Buffer> = (value, name) => {
  const isText = typeof value === 'string' || Buffer.isBuffer(value);
  if (isText && value.includes('-----BEGIN ')) return value;
  throw createSecretError(name, 'the contents of a PEM file');
};

const nameOption = customOption<string>(
  'a name of letters, digits, dots, dashes and underscores',
  (value) => typeof value === 'string' && /^[\w.-]+$/.test(value),
);

const checkTls: Validator<TlsOptions> = (value, name) => {
  if (typeof value === 'string') throw createSecretError(name, 'an object');
  const pem = new Option(checkPem);
  const schema = { ca: pem, cert: pem, key: pem, servername: nameOption };
  const tls = validateOptions(value, schema, name);
  if (!tls.cert !== !tls.key) throw createSecretError(name, 'tls.cert and tls.key together');
  try {
    createSecureContext(tls);
  } catch (error) {
    const expected = `a certificate and its unencrypted key (${(error as Error).message})`;
    throw createSecretError(name, expected);
  }
  return tls;
};

export const queueSchema = {
  /** `redis://[user:password@]host[:port][/db]`, or `rediss://` for TLS. */
  redis: new Option(checkUrl).asRequired(),
  tls: new Option(checkTls),
  /** The name of the BullMQ queue, which nothing else may use. Default: `exemplars`. */
  queue: nameOption.withDefault('exemplars'),
};
export interface QueueOptions extends InputOptions<typeof queueSchema> {}

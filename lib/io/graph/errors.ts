import type { Message } from '../../errors.js';
import { type ErrorCode, ExemplarsError } from '../../errors.js';

export function createFileError(
  file: string,
  message: Message,
  code: ErrorCode = 'ERR_FILE_FORMAT',
): ExemplarsError {
  return new ExemplarsError(code, [`${file}: `, message]);
}

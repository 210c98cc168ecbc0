// The entry point of the thread that decodes .xlsx.
import { serveDecoder } from '../worker-thread.js';
import { decodeXlsx } from './decode.js';

serveDecoder('.xlsx', decodeXlsx);

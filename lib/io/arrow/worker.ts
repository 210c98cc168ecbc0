// The entry point of the thread that decodes Arrow IPC.
import { listBlockViews } from '../table/block.js';
import { serveDecoder } from '../worker-thread.js';
import { decodeArrow } from './decode.js';

serveDecoder('Arrow', decodeArrow, listBlockViews);

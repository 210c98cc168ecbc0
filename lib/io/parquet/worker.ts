// The entry point of the thread that decodes Parquet.
import { listBlockViews } from '../table/block.js';
import { serveDecoder } from '../worker-thread.js';
import { decodeParquet } from './decode.js';

serveDecoder('Parquet', decodeParquet, (blocks) => blocks.flatMap(listBlockViews));

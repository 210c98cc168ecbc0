import { workerData } from 'node:worker_threads';
import * as exemplars from 'exemplars';
import * as io from 'exemplars/io';
import jobs from './jobs.cjs';

const answers = await jobs(exemplars, io);
if (!workerData?.isQuiet) console.log(JSON.stringify(answers));

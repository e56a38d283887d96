// A program that runs one job through the library: embedded.mjs WORKSPACE JOB PARAMETERS_AS_JSON
import { createRequire } from 'node:module';

const { JobOperator } = createRequire(import.meta.url)('stepwell');

const [workspace, job, parameters] = process.argv.slice(2);
const operator = new JobOperator({ workspace });
const { status, failures } = await operator.waitFor(await operator.start(job, JSON.parse(parameters)));
await operator.close();
if (status !== 'COMPLETED') throw new Error(`The run is ${status}: ${failures[0]?.message}`);

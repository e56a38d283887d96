import { stepwell } from '../contenders.mjs';
import { orders } from '../inputs.mjs';
import { artifact, chunkJob, job, mapper, ORDERS, writer } from '../jobs.mjs';
import { springJob } from '../peers/spring.mjs';
import { springOrders } from './csv.mjs';

const task = (id, name, next) =>
  `<step id="${id}"${next ? ` next="${next}"` : ''}>${artifact('batchlet', `./artifacts/tasks.ts#${name}`)}</step>`;
const tinySteps = Array.from({ length: 999 }, (_, n) => task(`s${n}`, 'Count', `s${n + 1}`));

export const engine = [
  {
    name: "a user's writer, durable every ten",
    // The time is that of the commits, of which 100,000 are enough.
    rows: (rows) => Math.min(rows, 1_000_000),
    input: orders,
    contenders: [
      stepwell('Stepwell', chunkJob({ process: ORDERS, to: writer('./artifacts/orders.ts#Appender') })),
      springOrders({ to: 'appender', interval: 10 }),
      springOrders({ to: 'appender', interval: 10, synced: true }),
    ],
  },
  {
    name: 'two CPU-bound steps',
    extension: 'txt',
    contenders: [
      stepwell(
        'Stepwell, split',
        job(`<split id="s"><flow id="f">${task('a', 'Spin')}</flow><flow id="g">${task('b', 'Spin')}</flow></split>`),
      ),
      stepwell('Stepwell, in sequence', job(task('a', 'Spin', 'b'), task('b', 'Spin'))),
      springJob('Spring Batch, split', 'split'),
    ],
  },
  {
    name: '1,000 tiny steps',
    extension: 'txt',
    contenders: [
      stepwell('Stepwell', job(...tinySteps, task('s999', 'CountAndReport'))),
      springJob('Spring Batch', 'tiny-steps'),
    ],
  },
  {
    name: '200 partitions',
    input: orders,
    contenders: [
      stepwell('Stepwell', chunkJob({ process: ORDERS, partition: mapper('fileRanges', { partitions: 200 }) })),
      stepwell('Stepwell, one thread', chunkJob({ process: ORDERS })),
      springOrders({ partitions: 200 }),
    ],
  },
];

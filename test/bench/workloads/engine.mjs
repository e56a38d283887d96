import { spring, stepwell } from '../contenders.mjs';
import { orders } from '../inputs.mjs';
import { artifact, chunkJob, job, mapper, ORDERS, writer } from '../jobs.mjs';

const task = (id, name, next) =>
  `<step id="${id}"${next ? ` next="${next}"` : ''}>${artifact('batchlet', `./artifacts/tasks.ts#${name}`)}</step>`;
const tinySteps = Array.from({ length: 1000 }, (_, n) => task(`s${n}`, 'Nothing', n < 999 && `s${n + 1}`));

export const engine = [
  {
    name: "a user's writer, durable every ten",
    rows: (rows) => rows / 5,
    input: orders,
    contenders: [
      stepwell('Stepwell', chunkJob({ process: ORDERS, to: writer('./artifacts/orders.ts#Appender') })),
      spring('orders', 10),
    ],
  },
  {
    name: 'two CPU-bound steps',
    contenders: [
      stepwell(
        'Stepwell, split',
        job(`<split id="s"><flow id="f">${task('a', 'Spin')}</flow><flow id="g">${task('b', 'Spin')}</flow></split>`),
      ),
      stepwell('Stepwell, in sequence', job(task('a', 'Spin', 'b'), task('b', 'Spin'))),
    ],
  },
  { name: '1,000 tiny steps', contenders: [stepwell('Stepwell', job(...tinySteps))] },
  {
    name: '200 partitions',
    input: orders,
    contenders: [
      stepwell('Stepwell', chunkJob({ process: ORDERS, partition: mapper('fileRanges', { partitions: 200 }) })),
      stepwell('Stepwell, one thread', chunkJob({ process: ORDERS })),
    ],
  },
];

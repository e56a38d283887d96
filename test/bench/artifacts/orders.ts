import fs from 'node:fs';
import type { ArtifactContext } from 'stepwell';

type Order = Record<string, string>;

function priced({ order_id, date, customer, country, qty, price, status }: Order) {
  if (status === 'cancelled') return null;
  return { order_id, date, customer, country, total: Math.round(Number(qty) * Number(price) * 100) / 100 };
}

export class Pricer {
  processItem(order: Order) {
    return priced(order);
  }
}

export class AsyncPricer {
  async processItem(order: Order) {
    return priced(order);
  }
}

const quoted = (text: string) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** Appends CSV, and cuts the file back to its checkpoint on a restart, as Spring's FlatFileItemWriter does. */
export class Appender {
  private descriptor = -1;
  private size = 0;

  constructor(private readonly context: ArtifactContext) {}

  open(size: number | null) {
    this.descriptor = fs.openSync(this.context.properties.path, 'a');
    fs.ftruncateSync(this.descriptor, size ?? 0);
    this.size = size ?? fs.writeSync(this.descriptor, 'order_id,date,customer,country,total\n');
  }

  writeItems(orders: Order[]) {
    const lines = orders.map((order) => `${Object.values(order).map((cell) => quoted(String(cell)))}\n`);
    this.size += fs.writeSync(this.descriptor, lines.join(''));
  }

  checkpointInfo() {
    return this.size;
  }

  close() {
    fs.closeSync(this.descriptor);
  }
}

import type { ItemProcessor } from 'stepwell';
import type { LogLine } from './LogItemReader.ts';

const COMMON_LOG_FORMAT = /^(\S+) \S+ \S+ \[([^\]]+)\] "(.*?)" (\d{3}) /;

/** Keeps the requests that failed, as `status, time, client, request` with tabs between. */
export default class LogItemProcessor implements ItemProcessor<LogLine, string> {
  processItem({ number, text }: LogLine): string | null {
    if (text.trim() === '') return null;
    const match = COMMON_LOG_FORMAT.exec(text);
    if (!match) throw new Error(`Line ${number} is not in the Common Log Format. Correct it, then resume: ${text}`);
    const [, client, time, request, status] = match;
    return Number(status) >= 400 ? [status, time, client, request].join('\t') : null;
  }
}

export interface LogLine {
  time: number;
  /** The step, or the job, that it is about. Empty if the line does not say. */
  source: string;
  text: string;
}

/** `<time> [step #partition] text` from an artifact's log, and `<time> text` from its console and from the host. */
export function parseLogLine(line: string): LogLine {
  const [, time, label, partition, text] = /^(\S*) ?(?:\[([^\]]*?)(?: #(\d+))?\] )?(.*)$/s.exec(line)!;
  return {
    time: Date.parse(time),
    source: label ?? /^Step "(.*)" (?:started|ended)/.exec(text)?.[1] ?? '',
    text: partition ? `Partition ${Number(partition) + 1}: ${text}` : text,
  };
}

/** The lines that name a step, and those that name none but were written while it ran. */
export function linesOfStep(lines: LogLine[], name: string): LogLine[] {
  let running = false;
  return lines.filter(({ source, text }) => {
    if (source === name) running = !text.startsWith(`Step "${name}" ended`);
    return source === name || (running && source === '');
  });
}

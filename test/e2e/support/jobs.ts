/** A job over a CSV file. `processor` is a `<processor>` element. */
export function csvJob(id, processor) {
  return `<job id="${id}" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0">
  <step id="copy">
    <chunk item-count="10" skip-limit="#{jobParameters['skips']}?:0;">
      <reader ref="csvReader">
        <properties><property name="path" value="#{jobParameters['input']}"/></properties>
      </reader>
      ${processor}
      <writer ref="csvWriter">
        <properties><property name="path" value="#{jobParameters['output']}"/></properties>
      </writer>
      <skippable-exception-classes><include class="DataError"/></skippable-exception-classes>
    </chunk>
  </step>
</job>
`;
}

export const DOUBLING = `<processor ref="transform">
        <properties><property name="select" value="id, id * 2 as twice"/></properties>
      </processor>`;

/** A package whose row N waits until the file `gate` holds N or more, so that the test alone sets the pace. */
export const GATED = {
  'gated/gated.xml': csvJob('gated', '<processor ref="Gate"/>'),
  'gated/artifacts/Gate.ts': `
    import fs from 'node:fs';
    import { setTimeout as sleep } from 'node:timers/promises';

    export default class Gate {
      sideEffects = true;
      constructor(private context) {}
      async processItem(row) {
        if (row.id % 10 === 0) this.context.log.info('reached row', row.id);
        while (Number(fs.readFileSync('gate', 'utf8')) < Number(row.id)) await sleep(10);
        return row;
      }
    }`,
  gate: '0',
};

export function numbers(count, cell = (id) => id) {
  return `id\n${Array.from({ length: count }, (_, index) => `${cell(index + 1)}\n`).join('')}`;
}

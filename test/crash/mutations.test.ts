import fs from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { ZipFile } from 'yazl';
import { StepwellError } from '../../engine/errors.ts';
import { harness } from '../artifacts/harness.ts';
import { problemsOf } from '../definition/jobs.ts';
import { ORDERS } from '../support/sandbox.ts';
import { seeded, SOAK } from './support/seeded.ts';

// Whatever is done to an input, it is read or it is refused with a message of ours.

const ROUNDS = SOAK ? 1000 : 40;
const PIECES = [...'"\',;<>/&{}[]#$%=:-. \n\r\t\\0\0\xff', '', '99999999999', '-1', '&#0;', '<![CDATA['];

function mutated(text, random) {
  for (let count = 1 + random.below(3); count > 0; count--) {
    const [at, from] = [random.below(text.length + 1), random.below(text.length + 1)];
    const put = random.below(4) ? random.pick(PIECES) : text.slice(from, from + random.below(30));
    text = text.slice(0, at) + put + text.slice(at + random.pick([0, 1, 1, 2, 12]));
  }
  return text;
}

/** The text itself must do, and some of its mutations too, or they never got far. */
async function expectOnlyOurErrors(text, use) {
  const random = seeded(text);
  await use(text);
  let accepted = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const given = mutated(text, random);
    try {
      await use(given);
      accepted++;
    } catch (error) {
      if (!(error instanceof StepwellError)) throw new Error(`Given ${JSON.stringify(given)}`, { cause: error });
    }
  }
  expect(accepted).toBeGreaterThan(0);
}

const LOG = '127.0.0.1 - ann [10/Oct/2026:13:55:36 +0100] "GET /a HTTP/1.1" 200 23\n';

test.each([
  ['csvReader', { types: 'n decimal, day date' }, 'Title\n\nid;n;day\n1;"1,5";2026-01-31\n2;"a\n""b";31.01.2026\n'],
  ['jsonReader', {}, '{"rows":[{"id":1,"a":{"b":[1,"\\u00e9"]}},{"id":2.5e3,"a":null}]}'],
  ['xmlReader', {}, '<?xml version="1.0"?><r xmlns:p="u"><o a="1"><p:b>x &amp; y</p:b></o><o a="2"><c/></o></r>'],
  ['fixedWidthReader', { layout: 'id 2, name 5, n 3', unit: 'bytes' }, ' 1ann  010\n 2bob  020\r\n'],
  ['lineReader', { preset: 'common' }, LOG + LOG],
])('mutated input to %s', async (ref, properties, text) => {
  const h = harness();
  await expectOnlyOurErrors(text, (given) => {
    h.box.write('in', Buffer.from(given, 'latin1'));
    return h.read(ref, { path: 'in', ...properties });
  });
});

const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const relations = (targets) =>
  `<Relationships>${Object.entries(targets)
    .map(([type, target]) => `<Relationship Id="${type}" Type="${RELATIONS}/${type}" Target="${target}"/>`)
    .join('')}</Relationships>`;
const PARTS = {
  '_rels/.rels': relations({ officeDocument: 'xl/workbook.xml' }),
  'xl/_rels/workbook.xml.rels': relations({ worksheet: 'sheet.xml', sharedStrings: 'texts.xml', styles: 'styles.xml' }),
  'xl/workbook.xml': `<workbook xmlns:r="${RELATIONS}"><sheets><sheet name="A" r:id="worksheet"/></sheets></workbook>`,
  'xl/texts.xml':
    '<sst><si><t>identifier</t></si><si><r><t>the day of</t></r><r><t>_x0041_ delivery</t></r></si></sst>',
  'xl/styles.xml':
    '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yyyy hh:mm;[Red]0.00"/></numFmts>' +
    '<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>',
  'xl/sheet.xml':
    '<worksheet><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>1</v></c></row>' +
    '<row r="2"><c r="A2" t="inlineStr"><is><t>a longer text</t></is></c><c r="B2" s="1"><v>45322.5</v></c></row>' +
    '</sheetData></worksheet>',
};

test.each(['xl/sheet.xml', 'xl/texts.xml', 'xl/styles.xml'])('a workbook with a mutated %s', async (part) => {
  const h = harness();
  await expectOnlyOurErrors(PARTS[part], async (given) => {
    const zip = new ZipFile();
    for (const [name, text] of Object.entries({ ...PARTS, [part]: given })) {
      zip.addBuffer(Buffer.from(text), name, { compress: false });
    }
    zip.end();
    h.box.write('in.xlsx', await buffer(zip.outputStream));
    await h.read('excelReader', { path: 'in.xlsx' });
  });
});

test.each([
  ['fixedWidthWriter', 'layout', 'id 1-5 zeros, name 6-25 left'],
  ['lineWriter', 'template', '{name} owes {{{id:%08.2f}}} in all, by the end of the month'],
  ['lineWriter', 'format', 'number %,8.2f belongs to %-9s%n'],
])('a mutated %s %s', async (ref, property, text) => {
  const h = harness();
  const write = (given) => h.stage(ref, { path: 'out', [property]: given }, [{ id: '7', name: 'ann' }]);
  await expectOnlyOurErrors(text, write);
});

const SPRING = `<beans xmlns="http://www.springframework.org/schema/beans" xmlns:b="http://www.springframework.org/schema/batch">
<b:job id="j"><b:step id="s"><b:tasklet><b:chunk reader="r" writer="w" commit-interval="#{jobParameters['n'] ?: 5}"/>
</b:tasklet><b:end on="*"/></b:step></b:job><bean id="r" class="a.Reader" scope="step">
<property name="p" value="#{jobParameters['in'] + '.csv'} \${x:y}"/><property name="q"><list><ref bean="w"/></list></property>
</bean><bean id="w" class="a.Writer"/></beans>`;

test.each([
  ['JSL', fs.readFileSync(join(ORDERS, 'orders-parallel.xml'), 'utf8')],
  ['Spring XML', SPRING],
])('mutated %s gives a list of problems', async (_, text) => {
  await expectOnlyOurErrors(text, (given) => {
    const fault = problemsOf(given).find(({ severity }) => severity === 'error');
    if (fault) throw new StepwellError(fault.code, fault.message);
  });
});

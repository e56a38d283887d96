import { expect, test } from 'vitest';
import { importPackage } from '../../engine/library/importing.ts';
import { packageView } from '../../engine/library/summaries.ts';
import { shelf } from './support.ts';

const FILE = 'org.springframework.batch.item.file';

const beans = (content) => `<beans xmlns="http://www.springframework.org/schema/beans"
  xmlns:batch="http://www.springframework.org/schema/batch"
  xmlns:context="http://www.springframework.org/schema/context">${content}</beans>`;

const job = (id, tasklet) => `<batch:job id="${id}"><batch:step id="${id}-step">${tasklet}</batch:step></batch:job>`;

const copy = (id = 'copy') =>
  job(id, '<batch:tasklet><batch:chunk reader="reader" writer="writer" commit-interval="10"/></batch:tasklet>');

const files = (output, mapper = `${FILE}.mapping.PassThroughLineMapper`) => `
  <bean id="reader" class="${FILE}.FlatFileItemReader" scope="step">
    <property name="resource" value="file:#{jobParameters['input']}"/>
    <property name="lineMapper"><bean class="${mapper}"/></property>
  </bean>
  <bean id="writer" class="${FILE}.FlatFileItemWriter" scope="step">
    <property name="resource" value="${output}"/>
    <property name="lineAggregator"><bean class="${FILE}.transform.PassThroughLineAggregator"/></property>
  </bean>`;

const OUTPUT = "file:#{jobParameters['output']}";
const COMMAND = `<bean id="run" class="org.springframework.batch.core.step.tasklet.SystemCommandTasklet">
  <property name="command" value="sort"/><property name="timeout" value="1000"/></bean>`;

test.each([
  ['a write to a parameter', copy() + files(OUTPUT), []],
  ['a fixed path', copy() + files('file:out.txt'), ['write']],
  ['a fixed default', copy() + files("#{jobParameters['output'] ?: 'out.txt'}"), ['write']],
  ['text beside the parameter', copy() + files("#{jobParameters['output'] + '/../x'}"), ['write']],
  ['a value from the execution context', copy() + files("#{stepExecutionContext['file']}"), ['write']],
  ['a placeholder', `<context:property-placeholder location="job.properties"/>${copy()}${files('${out}')}`, ['write']],
  ["a class of its own inside one of Spring's", copy() + files(OUTPUT, 'com.acme.Mapper'), ['unknown']],
  ['a command', job('copy', '<batch:tasklet ref="run"/>') + COMMAND, ['command']],
])('what a Spring job needs trust for: %s', async (_, content, kinds) => {
  const box = shelf({ 'p/job.xml': beans(content), 'p/job.properties': 'out=file:out.txt' });
  const { capabilities } = (await importPackage(box.library, box.path('p'))).judge();
  expect(capabilities.map(({ kind }) => kind)).toEqual(kinds);
});

test('each job of a context is listed once, whichever file imports it', async () => {
  const box = shelf({
    'p/META-INF/spring/launch-context.xml': beans(`<import resource="batch/jobs.xml"/>${files(OUTPUT)}`),
    'p/META-INF/spring/batch/jobs.xml': beans(copy('daily') + copy('weekly')),
  });
  const owner = await importPackage(box.library, box.path('p'));
  expect(owner.jobs.map(({ id }) => id)).toEqual(['daily', 'weekly']);
  expect(owner.judge()).toMatchObject({ trusted: true });
});

test('a single file brings what it imports, and an import from outside the package is refused', async () => {
  const box = shelf({ 'p/job.xml': beans(`<import resource="parts/files.xml"/>${copy()}`) });
  box.write('p/parts/files.xml', beans(files(OUTPUT)));
  expect((await importPackage(box.library, box.path('p/job.xml'))).judge().trusted).toBe(true);
  box.write('q/job.xml', beans(`<import resource="file:${box.path('p/parts/files.xml')}"/>${copy()}`));
  await expect(importPackage(box.library, box.path('q'))).rejects.toThrow('outside the package');
});

test('a job with a bean that cannot be built is imported with its problem, and needs trust', async () => {
  const made = files(OUTPUT).replace('id="writer"', 'id="writer" factory-method="make"');
  const box = shelf({ 'p/job.xml': beans(copy() + made) });
  const view = packageView(await importPackage(box.library, box.path('p')));
  expect(view).toMatchObject({ trusted: false, jobs: [{ problems: [{ code: 'unsupported' }] }] });
});

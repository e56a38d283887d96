import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod/mini';
import { operation } from '../../main/api/operation.ts';
import { createAppHandler } from '../../main/server/app-handler.ts';
import { serveOnLoopback } from '../../main/server/loopback.ts';
import { hosted } from '../support/hosted.ts';

async function served() {
  const box = await hosted();
  const native = { shout: operation(z.object({ word: z.string() }), ({ word }) => word.toUpperCase()) };
  const server = await serveOnLoopback(createAppHandler(box.connection, native), 0);
  onTestFinished(() => server.close());
  const { port, searchParams, origin } = new URL(server.address);
  const proper = { Authorization: `Bearer ${searchParams.get('token')}`, 'X-Stepwell': '1' };
  /** Unlike `fetch`, this sends the path and the Host header exactly as given. */
  function send(method, path, changed = {}, body = undefined) {
    const headers = Object.fromEntries(Object.entries({ ...proper, ...changed }).filter(([, value]) => value));
    return new Promise((resolve, reject) => {
      request({ host: '127.0.0.1', port, method, path, headers, agent: false }, resolve).on('error', reject).end(body);
    });
  }
  async function post(name, body, changed) {
    const response = await send('POST', `/api/${name}`, changed, body);
    return [response.statusCode, JSON.parse(await text(response))];
  }
  return { ...box, server, origin, port, send, post };
}

test('the API answers its own page, and refuses a missing token, a foreign Origin and a foreign Host', async () => {
  const { post, send, origin, port } = await served();
  expect(await post('history', '{}', { Origin: origin })).toEqual([200, { executions: [], total: 0 }]);
  for (const [headers, status] of [
    [{ Authorization: '' }, 401],
    [{ Authorization: 'Bearer wrong' }, 401],
    [{ Origin: 'http://other.example' }, 403],
    [{ Origin: 'null' }, 403],
    [{ Host: `other.example:${port}` }, 403],
    [{ 'X-Stepwell': '' }, 403],
  ]) {
    expect(await post('history', '{}', headers)).toEqual([status, { error: expect.any(Object) }]);
    expect((await send('GET', '/api/events', headers)).statusCode).toBe(status);
  }
  for (const path of ['/%61pi/events', '/x/../api/events']) {
    expect((await send('GET', path, { Authorization: '' })).statusCode).toBe(401);
  }
});

test('errors are JSON with a code, and native operations sit beside the host’s', async () => {
  const { post } = await served();
  const error = (code, message = /./) => ({ error: { code, message: expect.stringMatching(message) } });
  expect(await post('show', '{"executionId":9}')).toEqual([409, error('no-such-execution')]);
  expect(await post('show', '{"executionId":"x"}')).toEqual([409, error('bad-request', /executionId/)]);
  expect(await post('show', '{')).toEqual([409, error('bad-request')]);
  expect(await post('constructor', '{}')).toEqual([409, error('unknown-operation')]);
  expect(await post('shout', '{"word":"a"}')).toEqual([200, 'A']);
});

test('no file outside the renderer’s folder is served', async () => {
  const { send } = await served();
  for (const path of ['/../cli.js', '/..%2fcli.js', '/%2e%2e/cli.js', '/..%5ccli.js', '/a%00.js']) {
    expect((await send('GET', path)).statusCode, path).toBeOneOf([400, 404]);
  }
});

test('the feed begins with a snapshot and follows a run to its end', async () => {
  const { send, launch } = await served();
  const feed = await send('GET', '/api/events');
  let received = '';
  for await (const chunk of feed) {
    if (received === '') await launch('copy.xml', { input: 'in.csv', output: 'out.csv' });
    if (/"jobName":"copy","status":"COMPLETED"/.test((received += chunk))) break;
  }
  expect(received).toMatch(/^data: \{"type":"snapshot","running":\[\]\}\n\ndata: \{"type":"execution"/);
});

test('the address given to a browser leads to the token only once, and a taken port is explained', async () => {
  const { send, server, origin, port } = await served();
  const visit = async () => (await send('GET', server.invitation.slice(origin.length))).headers.location;
  expect([await visit(), await visit()]).toEqual([server.address.slice(origin.length), undefined]);
  await expect(serveOnLoopback(() => {}, Number(port))).rejects.toMatchObject({ code: 'port-unavailable' });
});

// `npm run dev`: the app with hot reload, in front of a real host. Further arguments go to `stepwell ui`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { createServer } from 'vite';

const host = spawn(process.execPath, ['dist/cli.js', 'ui', '--no-open', ...process.argv.slice(2)], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
host.on('exit', (code) => process.exit(code ?? 1));
process.on('exit', () => host.kill());

const [address] = await once(createInterface(host.stdout), 'line');
const { origin, search } = new URL(address);
// The host takes requests only from its own origin. They still need its token.
const api = { target: origin, changeOrigin: true, headers: { origin } };
const server = await createServer({ server: { host: '127.0.0.1', proxy: { '/api/': api } } });
await server.listen();
console.log(server.resolvedUrls.local[0] + search);

import { Option } from 'commander';
import { Refusal } from '../../../engine/errors.ts';
import type { Preset } from '../../../engine/library/views.ts';
import { assignments, setOption } from '../arguments.ts';
import type { Command } from '../command.ts';
import { table } from '../text.ts';

function presetRow({ name, parameters, overrides }: Preset): string[] {
  const words = (values: object, prefix = ''): string[] =>
    Object.entries(values).map(([key, value]) => `${prefix}${key}=${value}`);
  return [name, [...words(parameters), ...words(overrides, '--set ')].join(' ')];
}

export const presets: Command<{ save?: string; delete?: string; set?: string[] }> = {
  usage: 'presets <job> [name=value...]',
  summary: "List, save or delete a library job's sets of values, for run --preset",
  options: [
    new Option('--save <preset>', 'save these values under this name').conflicts('delete'),
    new Option('--delete <preset>', 'delete this preset'),
    setOption(),
  ],
  examples: [
    'stepwell presets orders --save nightly input=inbox/orders.csv output=clean.csv',
    'stepwell run orders --preset nightly',
  ],
  async run(session, [job, ...words], { save, delete: doomed, set = [] }) {
    if (save !== undefined) {
      const request = { job, name: save, parameters: assignments(words), overrides: assignments(set) };
      const saved = await session.call('savePreset', request);
      const leftOut = saved.secrets.length > 0 ? ` Secrets are never stored: ${saved.secrets.join(', ')}.` : '';
      return session.print(saved, () => `Saved the preset "${saved.preset.name}".${leftOut}`);
    }
    if (words.length + set.length > 0) throw new Refusal('usage', 'To keep these values, add --save <preset>.');
    if (doomed !== undefined) await session.call('deletePreset', { job, name: doomed });
    const { presets: all } = await session.call('job', { name: job });
    session.print(all, () => (all.length === 0 ? 'This job has no presets.' : table(all.map(presetRow))));
  },
};

import { computed, onActivated, onDeactivated, onScopeDispose, shallowReactive } from 'vue';
import type { MenuItem } from '../components/menu.ts';
import { desktop } from '../host/desktop.ts';

export const MENUS = ['File', 'View', 'Job', 'Run'] as const;

interface Listing {
  label: string;
  menu: (typeof MENUS)[number];
  keys?: string;
  separated?: true;
}

/** Every command, in the order of the menus. The palette, the shortcuts and the desktop's menu bar come from this. */
const COMMANDS = {
  // A browser keeps Mod+N for itself.
  newJob: { menu: 'File', label: 'New job from a file…', keys: desktop ? 'Mod+N' : 'Mod+Shift+F' },
  import: { menu: 'File', label: 'Import a package…', keys: 'Mod+O' },
  importFolder: { menu: 'File', label: 'Import a folder…' },
  linkFolder: { menu: 'File', label: 'Link a folder…' },
  samples: { menu: 'File', label: 'Add a sample job…' },
  save: { menu: 'File', label: 'Save job', keys: 'Mod+S', separated: true },
  report: { menu: 'File', label: 'Export report…', keys: 'Mod+E' },
  exportRejects: { menu: 'File', label: 'Export rejected rows…' },
  backup: { menu: 'File', label: 'Back up the history…', separated: true },
  prune: { menu: 'File', label: 'Remove old runs…' },

  library: { menu: 'View', label: 'Library', keys: 'Mod+1' },
  launch: { menu: 'View', label: 'Launch', keys: 'Mod+2' },
  run: { menu: 'View', label: 'Run', keys: 'Mod+3' },
  history: { menu: 'View', label: 'History', keys: 'Mod+4' },
  palette: { menu: 'View', label: 'Command palette…', keys: 'Mod+K', separated: true },
  search: { menu: 'View', label: 'Search this view', keys: 'Mod+F' },
  systemTheme: { menu: 'View', label: 'Use the system’s theme', separated: true },
  lightTheme: { menu: 'View', label: 'Use the light theme' },
  darkTheme: { menu: 'View', label: 'Use the dark theme' },

  start: { menu: 'Job', label: 'Run job', keys: 'Mod+Enter' },
  dryRun: { menu: 'Job', label: 'Dry run' },
  copyCommand: { menu: 'Job', label: 'Copy as a command' },
  editJob: { menu: 'Job', label: 'Edit steps…' },
  exportJob: { menu: 'Job', label: 'Export package…', separated: true },
  removeJob: { menu: 'Job', label: 'Remove package…' },

  stop: { menu: 'Run', label: 'Stop', keys: 'Mod+.' },
  resume: { menu: 'Run', label: 'Resume…', keys: 'Mod+Shift+Enter' },
  again: { menu: 'Run', label: 'Run again…' },
  abandon: { menu: 'Run', label: 'Abandon…' },
} satisfies Record<string, Listing>;

export type CommandId = keyof typeof COMMANDS;

export interface Handler {
  run(): unknown;
  /** Why it cannot be done now. */
  unavailable?(): string | false | undefined;
}

export interface Command extends MenuItem, Omit<Listing, 'separated'> {
  id: CommandId;
  /** Whether the screen that is open takes it, and can do it now. */
  enabled: boolean;
}

const handlers = shallowReactive(new Map<Handler, CommandId>());

/** A command as it stands now. The handler that was added last has it. */
export function command(id: CommandId): Command {
  const handler = [...handlers].findLast(([, handled]) => handled === id)?.[0];
  const unavailable = handler?.unavailable?.();
  const enabled = handler !== undefined && !unavailable;
  return { id, ...COMMANDS[id], unavailable, enabled, run: () => enabled && handler.run() };
}

export const commands = computed(() => (Object.keys(COMMANDS) as CommandId[]).map(command));

/** Handles a command for as long as the calling component is on screen. */
export function useCommand(id: CommandId, handler: Handler): void {
  const add = (): unknown => handlers.set(handler, id);
  const remove = (): unknown => handlers.delete(handler);
  add();
  onActivated(add);
  onDeactivated(remove);
  onScopeDispose(remove);
}

<script setup lang="ts">
import { ListboxContent, ListboxFilter, ListboxItem, ListboxRoot, useFilter } from 'reka-ui';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { useRouter } from 'vue-router';
import AppDialog from '../components/AppDialog.vue';
import KeyHint from '../components/KeyHint.vue';
import { launchPath, runPath } from '../language/addresses.ts';
import { runTitle } from '../language/figures.ts';
import { useLibrary } from '../stores/library.ts';
import { useRuns } from '../stores/runs.ts';
import { commands } from './commands.ts';

interface Entry {
  group: string;
  label: string;
  keys?: string;
  run(): unknown;
}

const MAX_SHOWN = 50;

const emit = defineEmits<{ close: [] }>();
const router = useRouter();
const { contains } = useFilter({ sensitivity: 'base' });
const text = ref('');

// Taken once, so that nothing moves under the highlight.
const entries: Entry[] = [
  ...commands.value
    .filter(({ enabled, id }) => enabled && id !== 'palette')
    .map((command) => ({ ...command, group: command.menu })),
  ...useRuns().running.map((run) => ({ group: 'Watch', label: runTitle(run), run: () => router.push(runPath(run)) })),
  ...useLibrary().jobs.map(({ name }) => ({ group: 'Launch', label: name, run: () => router.push(launchPath(name)) })),
];

const matches = computed(() => {
  const number = /^#?(\d{1,15})$/.exec(text.value.trim())?.[1];
  const words = text.value.split(/\s+/);
  const found = entries.filter(({ group, label }) => words.every((word) => contains(`${group} ${label}`, word)));
  const open = (): unknown => router.push(runPath({ executionId: Number(number) }));
  return [...(number ? [{ group: 'Open', label: `Run #${number}`, run: open }] : []), ...found.slice(0, MAX_SHOWN)];
});

const listbox = useTemplateRef<{ highlightFirstItem(): void }>('listbox');
watch([listbox, matches], () => listbox.value?.highlightFirstItem(), { flush: 'post' });

function choose(entry: Entry): void {
  emit('close');
  // After the palette has given the focus back.
  setTimeout(() => entry.run(), 20);
}
</script>

<template>
  <AppDialog title="Commands and jobs" @close="emit('close')">
    <ListboxRoot ref="listbox" class="stack" highlight-on-hover>
      <ListboxFilter
        v-model="text"
        data-autofocus
        aria-label="Find a command, a job or a run"
        placeholder="Type a command, a job or a run’s number"
      />
      <div class="results" tabindex="0" role="group" aria-label="Results">
        <ListboxContent v-if="matches.length > 0" aria-label="Matches">
          <ListboxItem
            v-for="(entry, index) in matches"
            :key="`${entry.group} ${entry.label}`"
            class="option"
            :value="index"
            @select="choose(entry)"
          >
            <span class="group muted">{{ entry.group }}</span>
            <span class="grow truncate">{{ entry.label }}</span>
            <KeyHint v-if="'keys' in entry && entry.keys" :keys="entry.keys" />
          </ListboxItem>
        </ListboxContent>
        <p v-else class="option muted">Nothing matches.</p>
      </div>
    </ListboxRoot>
  </AppDialog>
</template>

<style scoped>
.results {
  height: 308px;
  overflow: auto;
}

.group {
  flex: none;
  width: 48px;
}
</style>

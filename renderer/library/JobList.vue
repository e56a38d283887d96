<script setup lang="ts">
import { CircleAlert, ShieldAlert } from '@lucide/vue';
import { ListboxContent, ListboxItem, ListboxRoot } from 'reka-ui';
import type { JobSummary } from '../../main/api/types.ts';
import { command } from '../commands/commands.ts';
import LocalTime from '../components/LocalTime.vue';
import StatusBadge from '../components/StatusBadge.vue';
import { DIALECTS, plural } from '../language/format.ts';
import { shownStatus } from '../language/status.ts';
import { errorsOf } from '../stores/library.ts';
import RunMarks from './RunMarks.vue';

defineProps<{ jobs: JobSummary[]; selected?: string }>();
const emit = defineEmits<{ select: [name: string] }>();

/** The selection follows the arrow keys. */
function follow(item?: { ref: HTMLElement; value: unknown }): void {
  if (item?.ref.matches(':focus')) emit('select', String(item.value));
}
</script>

<template>
  <ListboxRoot
    class="screen"
    selection-behavior="replace"
    :model-value="selected"
    @highlight="follow"
    @keydown.enter.exact.capture.stop.prevent="command('start').run()"
    @update:model-value="emit('select', String($event))"
  >
    <ListboxContent class="list scroll" aria-label="Jobs">
      <ListboxItem
        v-for="job in jobs"
        :key="job.name"
        class="job"
        :value="job.name"
        :title="job.name"
        @dblclick="command('start').run()"
      >
        <span class="inline">
          <strong class="truncate">{{ job.shortName }}</strong>
          <span v-if="job.dialect" class="tag">{{ DIALECTS[job.dialect] }}</span>
          <RunMarks v-if="job.recent.length > 0" class="last" :recent="job.recent" />
        </span>
        <span class="inline small">
          <span v-if="errorsOf(job) > 0" class="flag inline toned" data-tone="bad">
            <CircleAlert aria-hidden="true" />{{ plural(errorsOf(job), 'error') }}
          </span>
          <span v-else-if="!job.trusted" class="flag inline toned" data-tone="warning"
            ><ShieldAlert aria-hidden="true" />Not trusted</span
          >
          <StatusBadge
            v-else-if="job.recent[0]"
            class="state"
            :status="shownStatus(job.recent[0].status, job.recent[0])"
          />
          <span v-else class="muted">Not run yet</span>
          <LocalTime v-if="job.recent[0]" class="last muted count" :time="job.recent[0].createTime" />
        </span>
      </ListboxItem>
    </ListboxContent>
  </ListboxRoot>
</template>

<style scoped>
.list {
  padding: 4px 8px;
}

.job {
  display: grid;
  gap: 2px;
  padding: 6px 8px 8px;
  border-radius: var(--radius);
  cursor: default;
  content-visibility: auto;
  contain-intrinsic-height: 38px;
}

.job:hover {
  background: var(--sunken);
}

.job[aria-selected='true'] {
  background: var(--selected);
}

.job:focus-visible {
  outline: 2px solid var(--accent);
  outline-offset: -2px;
}

.last {
  margin-left: auto;
}

.state {
  flex: 0 1 auto;
  min-width: 0;
}

.flag {
  gap: 5px;
  font-weight: 500;
}
</style>

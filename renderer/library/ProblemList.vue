<script setup lang="ts">
import { CircleAlert, TriangleAlert } from '@lucide/vue';
import type { Problem } from '../../main/api/types.ts';
import { formatCount } from '../language/format.ts';
import { baseName } from '../language/paths.ts';

const SHOWN = 50;

/** `file` is the job's own. A problem in it can be chosen, to go to its line. */
defineProps<{ problems: Problem[]; file: string }>();
const emit = defineEmits<{ choose: [line: number] }>();
</script>

<template>
  <ul class="stack tight" aria-label="Problems">
    <li
      v-for="(problem, index) in problems.slice(0, SHOWN)"
      :key="index"
      :data-tone="problem.severity === 'error' ? 'bad' : 'warning'"
    >
      <component
        :is="problem.severity === 'error' ? CircleAlert : TriangleAlert"
        class="toned"
        role="img"
        :aria-label="problem.severity"
        aria-hidden="false"
      />
      <p class="wrap">
        <button v-if="(problem.file ?? file) === file" type="button" @click="emit('choose', problem.line)">
          {{ baseName(file) }}, line {{ problem.line }}
        </button>
        <span v-else class="muted" :title="problem.file">{{ baseName(problem.file!) }}, line {{ problem.line }}</span>
        {{ problem.message }}
      </p>
    </li>
    <li v-if="problems.length > SHOWN" class="muted">And {{ formatCount(problems.length - SHOWN) }} more.</li>
  </ul>
</template>

<style scoped>
li {
  display: flex;
  gap: 8px;
}

svg {
  margin-top: 2.5px;
}

button {
  padding: 0;
  border: 0;
  background: none;
  color: var(--accent);
  text-align: left;
  text-decoration: underline;
  cursor: pointer;
}
</style>

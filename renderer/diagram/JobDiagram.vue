<script setup lang="ts">
import { Workflow } from '@lucide/vue';
import { useElementSize } from '@vueuse/core';
import { computed, useId, useTemplateRef } from 'vue';
import type { DiagramNode } from '../../main/api/types.ts';
import EmptyState from '../components/EmptyState.vue';
import type { ShownStatus } from '../language/status.ts';
import DiagramLayer from './DiagramLayer.vue';
import { drawJob } from './layout.ts';
import { flatten } from './nodes.ts';

const MAX_DRAWN = 300;
const MARGIN = 16;
/** Below this the text is hard to read, so a wider job scrolls. */
const MIN_ZOOM = 0.75;

/** With `statuses`, steps are lit by them and can be selected. Without `fillsPane`, it is as tall as the job. */
const { nodes, fillsPane } = defineProps<{
  nodes: DiagramNode[];
  fillsPane?: boolean;
  statuses?: Map<string, ShownStatus>;
  selected?: string;
}>();
const emit = defineEmits<{ select: [step: string] }>();

const marker = useId();
const { width, height } = useElementSize(useTemplateRef('canvas'));
const size = computed(() => flatten(nodes).reduce((sum, { node }) => sum + Math.max(1, node.routes.length), 0));
const drawing = computed(() => (size.value > MAX_DRAWN ? undefined : drawJob(nodes)));
const zoom = computed(() => {
  const fits = (room: number, needed = 1): number => (room - 2 * MARGIN - 2) / needed;
  const tall = fillsPane ? fits(height.value, drawing.value?.height) : 1;
  return Math.max(MIN_ZOOM, Math.min(1, fits(width.value, drawing.value?.width), tall));
});
</script>

<template>
  <div ref="canvas" class="canvas scroll" role="group" aria-label="Diagram of the job" tabindex="0">
    <EmptyState v-if="nodes.length === 0" :icon="Workflow" title="No steps to draw" />
    <EmptyState v-else-if="!drawing" :icon="Workflow" title="This job is too large to draw" />
    <div v-else class="sheet" :style="{ padding: `${MARGIN}px` }">
      <svg width="0" height="0" aria-hidden="true">
        <marker :id="marker" markerWidth="7" markerHeight="8" refX="7" refY="4" orient="auto">
          <path d="M0 0.5L7 4L0 7.5z" />
        </marker>
      </svg>
      <DiagramLayer :drawing :marker :statuses :selected :style="{ zoom }" @select="emit('select', $event)" />
    </div>
  </div>
</template>

<style scoped>
.canvas {
  display: flex;
  background: var(--sunken);
}

.sheet {
  display: flex;
  margin: auto;
}

marker {
  fill: var(--muted);
}
</style>

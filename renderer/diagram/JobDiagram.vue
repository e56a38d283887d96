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
/** Below this the text is hard to read, so a wider job scrolls. */
const MIN_ZOOM = 0.75;

/** With `statuses`, steps are lit by them and can be selected. */
const { nodes } = defineProps<{ nodes: DiagramNode[]; statuses?: Map<string, ShownStatus>; selected?: string }>();
const emit = defineEmits<{ select: [step: string] }>();

const marker = useId();
const { width } = useElementSize(useTemplateRef('canvas'));
const size = computed(() => flatten(nodes).reduce((sum, { node }) => sum + Math.max(1, node.routes.length), 0));
const drawing = computed(() => (size.value > MAX_DRAWN ? undefined : drawJob(nodes)));
const zoom = computed(() => Math.max(MIN_ZOOM, Math.min(1, (width.value - 34) / (drawing.value?.width || 1))));
</script>

<template>
  <div ref="canvas" class="canvas scroll" role="group" aria-label="Diagram of the job" tabindex="0">
    <EmptyState v-if="nodes.length === 0" :icon="Workflow" title="No steps to draw" />
    <EmptyState v-else-if="!drawing" :icon="Workflow" title="This job is too large to draw" />
    <div v-else class="sheet">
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
  padding: 16px;
}

marker {
  fill: var(--muted);
}
</style>

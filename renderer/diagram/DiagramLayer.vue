<script setup lang="ts">
import { GitFork, Layers, Signpost } from '@lucide/vue';
import type { DiagramNode } from '../../main/api/types.ts';
import StatusBadge from '../components/StatusBadge.vue';
import { type ShownStatus, STATUSES } from '../language/status.ts';
import { type Drawing, FRAME } from './layout.ts';

defineProps<{ drawing: Drawing; marker: string; statuses?: Map<string, ShownStatus>; selected?: string }>();
const emit = defineEmits<{ select: [step: string] }>();

const TERMINALS = { start: 'Start', end: 'End', fail: 'Fail', stop: 'Stop' };
const TONES = { start: 'neutral', end: 'neutral', fail: 'bad', stop: 'stopped' };

const px = (pixels: number): string => `${pixels}px`;
const artifactsOf = ({ artifacts }: DiagramNode): string =>
  artifacts.map((ref) => ref.replace(/\.(ts|m?js)$/, '').replace(/^.*[./#]/, '')).join(' › ');
</script>

<template>
  <div class="layer" :style="{ width: px(drawing.width), height: px(drawing.height) }">
    <svg class="arrows" aria-hidden="true">
      <path v-for="(arrow, index) in drawing.arrows" :key="index" :d="arrow.path" :marker-end="`url(#${marker})`" />
    </svg>
    <template v-for="({ label }, index) in drawing.arrows" :key="index">
      <span v-if="label" class="on" :style="{ left: px(label.x), top: px(label.y) }">{{ label.text }}</span>
    </template>

    <div
      v-for="{ key, node, terminal, inside, x, y, width, height } in drawing.boxes"
      :key
      class="place"
      :style="{ left: px(x), top: px(y), width: px(width), height: px(height) }"
    >
      <div v-if="terminal" class="box terminal small" :data-tone="TONES[terminal]">{{ TERMINALS[terminal] }}</div>
      <div
        v-else-if="node && inside"
        class="box frame"
        :class="node.kind"
        role="group"
        :aria-label="`${node.kind} ${node.id}`"
      >
        <div class="caption inline small muted">
          <GitFork v-if="node.kind === 'split'" aria-hidden="true" />
          <span class="truncate">{{ node.id }}</span>
          <span v-if="node.kind === 'split'" class="tag">in parallel</span>
        </div>
        <DiagramLayer
          :drawing="inside"
          :style="{ position: 'absolute', left: px(FRAME.side - 1), top: px(FRAME.top - 1) }"
          :marker
          :statuses
          :selected
          @select="emit('select', $event)"
        />
      </div>
      <component
        :is="statuses?.has(node.id) ? 'button' : 'div'"
        v-else-if="node"
        class="box element"
        :class="[node.kind, { partitioned: node.partitioned, lit: statuses?.has(node.id) }]"
        :data-tone="STATUSES[statuses?.get(node.id) ?? 'WAITING'].tone"
        :aria-pressed="statuses?.has(node.id) ? selected === node.id : undefined"
        :title="[node.id, node.partitioned && 'In partitions', ...node.artifacts].filter(Boolean).join('\n')"
        @click="statuses?.has(node.id) && emit('select', node.id)"
      >
        <span class="inline">
          <Signpost v-if="node.kind === 'decision'" class="muted" aria-hidden="true" />
          <StatusBadge v-if="statuses?.has(node.id)" :status="statuses.get(node.id)!" compact />
          <strong class="grow truncate">{{ node.id }}</strong>
          <Layers v-if="node.partitioned" class="muted" role="img" aria-label="in partitions" aria-hidden="false" />
        </span>
        <span class="small muted truncate">{{ artifactsOf(node) }}</span>
      </component>
    </div>
  </div>
</template>

<style scoped>
.layer {
  position: relative;
}

.arrows {
  position: absolute;
  width: 100%;
  height: 100%;
  overflow: visible;
  fill: none;
  stroke: var(--muted);
}

.place,
.on {
  position: absolute;
}

.on {
  padding: 0 4px;
  border-radius: 4px;
  background: var(--sunken);
  color: var(--muted);
  font: 11px/16px var(--mono);
  white-space: nowrap;
  translate: -50% -50%;
}

.box {
  position: relative;
  width: 100%;
  height: 100%;
  border: 1px solid var(--border-strong);
  border-radius: 8px;
  background: var(--raised);
}

.terminal {
  display: grid;
  border-radius: 12px;
  color: var(--tone);
  place-items: center;
}

.element {
  display: flex;
  flex-direction: column;
  align-items: stretch;
  justify-content: center;
  padding: 0 10px;
  text-align: left;
}

.decision {
  padding: 0 16px;
  border-radius: 24px;
}

.lit:not([data-tone='neutral']) {
  border-color: var(--tone);
  background: var(--wash);
}

.partitioned {
  box-shadow:
    4px 4px 0 -1px var(--raised),
    4px 4px var(--border-strong);
}

.element[aria-pressed='true'] {
  outline: 2px solid var(--accent);
  outline-offset: 1px;
}

.frame {
  background: none;
}

.flow {
  border-style: dashed;
}

.caption {
  gap: 6px;
  padding: 6px 11px;
}
</style>

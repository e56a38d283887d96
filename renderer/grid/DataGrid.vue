<script setup lang="ts" generic="Row">
import { useElementSize } from '@vueuse/core';
import { computed, nextTick, onActivated, ref, useId, useTemplateRef, watch } from 'vue';
import type { Column } from './column.ts';
import { ROW_HEIGHT, rowWindow } from './window.ts';

// Draws only the rows in view, so `count` may be millions. `usePagedRows` supplies rows that live on the host.
const props = defineProps<{
  label: string;
  columns: Column<Row>[];
  count: number;
  /** Undefined while the row is on its way. */
  rowAt: (index: number) => Row | undefined;
  /** Stays at the last row as rows are added. */
  follow?: boolean;
}>();
const emit = defineEmits<{
  /** The rows in view are now those from `first` up to `end`. */
  range: [first: number, end: number];
  /** By click or Enter. */
  open: [row: Row];
  /** By Space. */
  toggle: [row: Row];
  scroll: [atEnd: boolean];
}>();
defineSlots<Record<string, (cell: { row: Row; index: number }) => unknown>>();
/** The row that the arrow keys are on, or -1. */
const active = defineModel<number>('active', { default: -1 });

const id = useId();
const scroller = useTemplateRef('scroller');
const size = useElementSize(scroller);
const scrollTop = ref(0);
const viewport = computed(() => Math.max(0, size.height.value - ROW_HEIGHT));
const view = computed(() => rowWindow(props.count, viewport.value, scrollTop.value));

const rows = computed(() =>
  Array.from({ length: Math.max(0, view.value.end - view.value.first) }, (_, place) => {
    const index = view.value.first + place;
    return { index, row: props.rowAt(index) };
  }),
);
const layout = computed(() => ({
  '--columns': props.columns
    .map(({ width, grow }) => `minmax(${width}px, ${grow ? `${grow}fr` : `${width}px`})`)
    .join(' '),
  '--width': `${props.columns.reduce((sum, { width }) => sum + width, 16)}px`,
}));
const activeId = computed(() =>
  active.value >= view.value.first && active.value < view.value.end ? `${id}-${active.value}` : undefined,
);

function scrollTo(top: number): void {
  if (!scroller.value) return;
  scroller.value.scrollTop = top;
  scrollTop.value = scroller.value.scrollTop;
}

function scrolled(): void {
  const top = scroller.value?.scrollTop ?? 0;
  if (top === scrollTop.value) return;
  scrollTop.value = top;
  emit('scroll', top >= view.value.height - viewport.value - ROW_HEIGHT);
}

function choose(index: number): void {
  active.value = index;
  const row = props.rowAt(index);
  if (row !== undefined) emit('open', row);
}

function press(event: KeyboardEvent): void {
  if (event.target !== scroller.value || event.ctrlKey || event.metaKey || props.count === 0) return;
  const page = Math.floor(viewport.value / ROW_HEIGHT);
  const moves: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: page,
    PageUp: -page,
    End: Infinity,
    Home: -Infinity,
  };
  const row = active.value < 0 ? undefined : props.rowAt(active.value);
  if (event.key in moves) {
    const index = Math.max(0, Math.min(props.count - 1, active.value + moves[event.key]));
    active.value = index;
    scroller.value!.scrollTop = view.value.reveal(index);
  } else if (event.key === 'Enter' && row !== undefined) emit('open', row);
  else if (event.key === ' ' && row !== undefined) emit('toggle', row);
  else return;
  event.preventDefault();
}

watch([() => view.value.first, () => view.value.end], ([first, end]) => emit('range', first, end), { immediate: true });
watch([() => props.follow, () => props.count, viewport], () => props.follow && scrollTo(view.value.height), {
  flush: 'post',
});
onActivated(() => {
  const top = scrollTop.value;
  void nextTick(() => scrollTo(top));
});

defineExpose({ scrollTo, focus: () => scroller.value?.focus() });
</script>

<template>
  <div
    ref="scroller"
    class="grid scroll"
    role="grid"
    tabindex="0"
    :aria-label="label"
    :aria-rowcount="count + 1"
    :aria-activedescendant="activeId"
    :style="layout"
    @scroll.passive="scrolled"
    @keydown="press"
  >
    <div class="row head" role="row" aria-rowindex="1">
      <div
        v-for="column in columns"
        :key="column.id"
        class="cell"
        :class="{ count: column.look === 'count' }"
        role="columnheader"
        :title="column.label"
      >
        {{ column.label }}
      </div>
    </div>
    <div class="body" :style="{ height: `${view.height}px` }">
      <div role="rowgroup" :style="{ translate: `0 ${view.shift}px` }">
        <div
          v-for="{ index, row } in rows"
          :id="`${id}-${index}`"
          :key="index"
          class="row"
          role="row"
          :aria-rowindex="index + 2"
          :aria-selected="index === active"
          @click="choose(index)"
        >
          <div v-for="column in columns" :key="column.id" class="cell" :class="column.look" role="gridcell">
            <slot v-if="row !== undefined" :name="column.id" :row :index>
              <span :title="column.look === 'count' ? undefined : column.text?.(row)">{{ column.text?.(row) }}</span>
            </slot>
          </div>
        </div>
      </div>
    </div>
  </div>
</template>

<style scoped>
.grid {
  contain: strict;
  overflow-anchor: none;
}

.body {
  min-width: var(--width);
  overflow: clip;
}

.row {
  display: grid;
  grid-template-columns: var(--columns);
  min-width: var(--width);
  height: var(--row);
  padding: 0 8px;
  border-bottom: 1px solid color-mix(in srgb, var(--border) 55%, transparent);
  cursor: default;
}

.body .row:hover {
  background: var(--sunken);
}

.body .row[aria-selected='true'] {
  background: var(--selected);
}

.head {
  position: sticky;
  top: 0;
  z-index: 1;
  border-color: var(--border);
  background: var(--surface);
  color: var(--muted);
  font-size: 12px;
  font-weight: 500;
}

.grid:focus-visible .head {
  box-shadow:
    inset 0 2px var(--accent),
    inset 2px 0 var(--accent),
    inset -2px 0 var(--accent);
}

.cell {
  padding: 0 8px;
  overflow: hidden;
  line-height: calc(var(--row) - 1px);
  text-overflow: ellipsis;
  white-space: nowrap;
}

.cell.mono {
  white-space: pre;
}
</style>

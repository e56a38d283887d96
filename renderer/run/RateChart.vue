<script setup lang="ts">
import 'uplot/dist/uPlot.min.css';
import { useElementSize, usePreferredDark } from '@vueuse/core';
import uPlot from 'uplot';
import { onBeforeUnmount, onMounted, ref, useTemplateRef, watch } from 'vue';
import { formatCount, formatDuration } from '../language/format.ts';
import { rateSeries, type Sample } from '../stores/pace.ts';
import { usePreferences } from '../stores/preferences.ts';

const HEIGHT = 44;

const props = defineProps<{ samples: readonly Sample[] }>();
const holder = useTemplateRef('holder');
const { width } = useElementSize(holder);
const preferences = usePreferences();
const pointedAt = ref('');
let chart: uPlot;

// A canvas knows no CSS variables, so the theme's colour is read from the element at each draw.
const colour = (): string => getComputedStyle(holder.value!).color;

function describe({ cursor: { idx }, data: [seconds, rates] }: uPlot): void {
  pointedAt.value = idx == null ? '' : `${formatCount(rates[idx])} rows/s at ${formatDuration(seconds[idx] * 1000)}`;
}

onMounted(() => {
  const options: uPlot.Options = {
    width: holder.value!.clientWidth,
    height: HEIGHT,
    padding: [2, 0, 1, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: { x: { time: false }, y: { range: (_, __, max) => [0, max || 1] } },
    axes: [{ show: false }, { show: false }],
    series: [{}, { width: 1.5, stroke: colour, fill: () => colour().replace(')', ', 0.14)'), points: { show: false } }],
    hooks: { setCursor: [describe] },
  };
  chart = new uPlot(options, rateSeries(props.samples), holder.value!);
});
// Once a second is enough for a trend, and a canvas is dear to draw without a graphics card.
watch(
  () => Math.floor(props.samples.at(-1)!.time / 1000),
  () => chart.setData(rateSeries(props.samples)),
);
watch([usePreferredDark(), () => preferences.values.theme], () => chart.redraw(), { flush: 'post' });
watch(width, () => chart.setSize({ width: width.value, height: HEIGHT }));
onBeforeUnmount(() => chart.destroy());
</script>

<template>
  <div ref="holder" class="chart" role="img" aria-label="Rows per second over time">
    <span v-if="pointedAt" class="tag count">{{ pointedAt }}</span>
  </div>
</template>

<style scoped>
.chart {
  position: relative;
  height: 44px;
  overflow: hidden;
  color: var(--accent);
}

.tag {
  position: absolute;
  bottom: 0;
  z-index: 1;
  background: var(--surface);
  pointer-events: none;
}
</style>

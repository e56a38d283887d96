import { defineAsyncComponent } from 'vue';

// The parts that bring a large library with them load when they are first shown.

export const XmlEditor = defineAsyncComponent(() => import('../editor/XmlEditor.vue'));
export const JobDiagram = defineAsyncComponent(() => import('../diagram/JobDiagram.vue'));
export const RateChart = defineAsyncComponent(() => import('../run/RateChart.vue'));

<script setup lang="ts">
import { computed } from 'vue';
import { type ShownStatus, STATUSES } from '../language/status.ts';

/** `compact` leaves the word to the tooltip and to screen readers. */
const { status } = defineProps<{ status: ShownStatus; compact?: boolean; pill?: boolean }>();
const look = computed(() => STATUSES[status]);
</script>

<template>
  <span class="status" :class="{ pill }" :data-tone="look.tone" :title="look.label">
    <component :is="look.icon" :stroke-width="2.4" aria-hidden="true" />
    <span :class="compact ? 'visually-hidden' : 'truncate'">{{ look.label }}</span>
  </span>
</template>

<style scoped>
.status {
  position: relative;
  display: inline-flex;
  flex: none;
  align-items: center;
  gap: 5px;
  max-width: 100%;
  color: var(--tone);
  font-weight: 500;
  vertical-align: top;
}

.status svg {
  width: 14px;
  height: 14px;
}

.pill {
  padding: 1px 10px 1px 8px;
  border-radius: 11px;
  background: var(--wash);
}
</style>

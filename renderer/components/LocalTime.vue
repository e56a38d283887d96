<script setup lang="ts">
import { formatFullTime, formatTime, UNKNOWN } from '../language/format.ts';

defineProps<{ time: number | null | undefined }>();
</script>

<template>
  <time v-if="time" :datetime="new Date(time).toISOString()" :title="formatFullTime(time)">{{ formatTime(time) }}</time>
  <span v-else>{{ UNKNOWN }}</span>
</template>

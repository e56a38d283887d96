<script setup lang="ts">
import AppButton from './AppButton.vue';
import NoticeBanner from './NoticeBanner.vue';

defineProps<{ error: Error }>();
const emit = defineEmits<{ retry: [] }>();
</script>

<template>
  <div class="padded">
    <NoticeBanner tone="bad" title="This could not be shown" role="alert">
      {{ error.message }}
      <template #actions><AppButton @click="emit('retry')">Retry</AppButton></template>
    </NoticeBanner>
  </div>
</template>

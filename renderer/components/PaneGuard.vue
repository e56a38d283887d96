<script setup lang="ts">
import { onErrorCaptured, shallowRef } from 'vue';
import LoadError from './LoadError.vue';

// A pane that cannot be drawn says so by itself, and leaves the rest of the screen working.
const error = shallowRef<Error>();
onErrorCaptured((thrown) => {
  error.value = thrown;
  console.error(thrown);
  return false;
});
</script>

<template>
  <LoadError v-if="error" :error @retry="error = undefined" />
  <slot v-else />
</template>

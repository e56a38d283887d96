<script setup lang="ts">
import { computed } from 'vue';
import { useDraft } from './draft.ts';

/** What is wrong with one part of the recipe, if anything. Something not yet filled in is a prompt, not an error. */
const { about, instead } = defineProps<{ about: string; instead?: string }>();
const draft = useDraft();
const message = computed(() => instead ?? draft.problemOf(about)?.message);
</script>

<template>
  <p
    v-if="message"
    class="problem small wrap toned"
    tabindex="-1"
    :data-tone="/^(Choose|Type) /.test(message) ? 'neutral' : 'bad'"
  >
    {{ message }}
  </p>
</template>

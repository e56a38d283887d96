<script setup lang="ts">
/** A form's fields, and beside them what they come to. */
defineProps<{ asideLabel: string }>();
</script>

<template>
  <div class="abreast">
    <div class="scroll padded">
      <div class="fields stack"><slot /></div>
    </div>
    <aside class="scroll padded stack" :aria-label="asideLabel" tabindex="0"><slot name="aside" /></aside>
  </div>
</template>

<style scoped>
.fields {
  gap: 16px;
  max-width: 620px;
}
aside.scroll {
  flex: none;
  gap: 20px;
  width: clamp(280px, 40%, 560px);
  border-left: 1px solid var(--border);
  background: var(--sunken);
}
</style>

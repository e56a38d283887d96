<script setup lang="ts">
import { useRoute } from 'vue-router';
import { useCommand } from '../commands/commands.ts';
import { useDropHandler } from '../files/drops.ts';
import { useDraft } from './draft.ts';

// The ways into "New job from a file", which work on every screen.
const route = useRoute();
const draft = useDraft();

// From another screen this leads back to an unsaved job.
useCommand('newJob', { run: () => (route.path === '/new' || draft.replaces ? draft.begin() : draft.show()) });
useDropHandler({
  hint: 'data to make a job from it',
  async take(paths) {
    await (route.path === '/new' && draft.step === 'Choose' ? draft.choose.run(paths) : draft.begin(paths));
    return true;
  },
});
</script>

<template><slot /></template>

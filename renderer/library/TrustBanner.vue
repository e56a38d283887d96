<script setup lang="ts">
import { ShieldAlert } from '@lucide/vue';
import type { PackageView } from '../../main/api/types.ts';
import AppButton from '../components/AppButton.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import { useLibrary } from '../stores/library.ts';

defineProps<{ subject: PackageView }>();
const library = useLibrary();
</script>

<template>
  <NoticeBanner tone="warning" :icon="ShieldAlert">
    {{
      subject.changes.length > 0 ? 'This package has changed since you trusted it' : 'This package is not trusted yet'
    }}, so it cannot run.
    <template #actions><AppButton @click="library.reviewing = subject">Review…</AppButton></template>
  </NoticeBanner>
</template>

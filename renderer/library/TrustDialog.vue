<script setup lang="ts">
import { ShieldAlert } from '@lucide/vue';
import type { PackageView } from '../../main/api/types.ts';
import AppButton from '../components/AppButton.vue';
import AppDialog from '../components/AppDialog.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import { useAction } from '../host/action.ts';
import { call } from '../host/api.ts';
import { firstFew } from '../language/format.ts';

const SHOWN = 5;

const { subject } = defineProps<{ subject: PackageView }>();
const emit = defineEmits<{ close: [] }>();

const trust = useAction(async () => {
  await call('trustPackage', { name: subject.name, version: subject.version });
  emit('close');
});
</script>

<template>
  <AppDialog :title="`Trust the package “${subject.name}”?`" @close="emit('close')">
    <p>None of it runs until you do. Trust it only if you trust whoever made it, because it can:</p>
    <NoticeBanner
      v-for="{ kind, description, examples } in subject.capabilities"
      :key="kind"
      tone="warning"
      :icon="ShieldAlert"
    >
      {{ description }}
      <code class="muted">{{ firstFew(examples, SHOWN) }}</code>
    </NoticeBanner>
    <p v-if="subject.changes.length > 0" class="wrap">
      Changed since you last trusted it: <code>{{ firstFew(subject.changes, SHOWN) }}</code>
    </p>
    <p class="small muted wrap">From {{ subject.source }}</p>
    <NoticeBanner v-if="trust.error" tone="bad" role="alert">{{ trust.error }}</NoticeBanner>
    <template #actions>
      <AppButton data-autofocus @click="emit('close')">Not now</AppButton>
      <AppButton kind="primary" :busy="trust.busy" @click="trust.run()">Trust</AppButton>
    </template>
  </AppDialog>
</template>

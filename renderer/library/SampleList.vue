<script setup lang="ts">
import { FlaskConical } from '@lucide/vue';
import ChoiceCard from '../components/ChoiceCard.vue';
import LoadError from '../components/LoadError.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import { useAction } from '../host/action.ts';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { useLibrary } from '../stores/library.ts';

const emit = defineEmits<{ chosen: [] }>();
const library = useLibrary();
const {
  data: samples,
  error,
  reload,
} = useQuery(
  () => true,
  () => call('samples', {}),
);

const choose = useAction(async (name: string) => {
  await library.trySample(name);
  emit('chosen');
});
</script>

<template>
  <LoadError v-if="error" :error @retry="reload" />
  <ChoiceCard
    v-for="{ name, description, job } in samples"
    :key="name"
    :icon="FlaskConical"
    :title="name"
    :text="description"
    @click="choose.run(name)"
  >
    <span v-if="job" class="tag">added</span>
  </ChoiceCard>
  <NoticeBanner v-if="choose.error" tone="bad" role="alert">{{ choose.error }}</NoticeBanner>
</template>

<script setup lang="ts">
import { useRouter } from 'vue-router';
import AppButton from '../components/AppButton.vue';
import LoadingState from '../components/LoadingState.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { useLibrary } from '../stores/library.ts';
import { useRuns } from '../stores/runs.ts';
import LaunchForm from './LaunchForm.vue';

/** `like` is an execution whose values the form starts from. */
const props = defineProps<{ job: string; like?: number }>();
const router = useRouter();
const library = useLibrary();
const runs = useRuns();

const { data, error, reload } = useQuery(
  () => library.revision,
  () => Promise.all([call('job', { name: props.job }), props.like ? runs.load(props.like) : undefined]),
);
</script>

<template>
  <div class="screen">
    <LaunchForm v-if="data" :job="data[0]" :like="data[1]" />
    <template v-else-if="error">
      <header class="screen-header"><h1>Launch</h1></header>
      <div class="padded">
        <NoticeBanner tone="bad" title="This job cannot be opened" role="alert">
          {{ error.message }}
          <template #actions>
            <AppButton @click="reload">Retry</AppButton>
            <AppButton @click="router.replace('/launch')">Choose another</AppButton>
          </template>
        </NoticeBanner>
      </div>
    </template>
    <LoadingState v-else />
  </div>
</template>

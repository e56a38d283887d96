<script setup lang="ts">
import { Ban, Play } from '@lucide/vue';
import { computed, ref } from 'vue';
import { useRouter } from 'vue-router';
import ChoiceCard from '../components/ChoiceCard.vue';
import LoadingState from '../components/LoadingState.vue';
import SearchField from '../components/SearchField.vue';
import { launchPath } from '../language/addresses.ts';
import RunMarks from '../library/RunMarks.vue';
import { useJobSearch } from '../library/search.ts';
import WelcomePane from '../library/WelcomePane.vue';
import { useLibrary, whyNotRunnable } from '../stores/library.ts';

const router = useRouter();
const library = useLibrary();
const text = ref('');
const found = useJobSearch(text);
const matches = computed(() => found.value.toSorted((a, b) => Number(!whyNotRunnable(b)) - Number(!whyNotRunnable(a))));
</script>

<template>
  <div class="screen">
    <header class="screen-header"><h1>Launch</h1></header>
    <LoadingState v-if="!library.loaded" />
    <WelcomePane v-else-if="library.jobs.length === 0" />
    <div v-else class="scroll padded">
      <div class="jobs column stack">
        <div class="inline">
          <h2 class="grow">Which job?</h2>
          <SearchField v-model="text" label="Search jobs" />
        </div>
        <ChoiceCard
          v-for="job in matches"
          :key="job.name"
          :icon="whyNotRunnable(job) ? Ban : Play"
          :title="job.shortName"
          :text="whyNotRunnable(job) || job.description"
          @click="router.push(launchPath(job.name))"
        >
          <RunMarks v-if="job.recent.length > 0" :recent="job.recent" />
        </ChoiceCard>
        <p v-if="matches.length === 0" class="muted">No jobs match.</p>
      </div>
    </div>
  </div>
</template>

<style scoped>
.jobs {
  gap: 8px;
}
</style>

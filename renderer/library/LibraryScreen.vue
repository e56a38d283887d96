<script setup lang="ts">
import { Plus, SearchX } from '@lucide/vue';
import { computed, ref } from 'vue';
import { useRouter } from 'vue-router';
import { command } from '../commands/commands.ts';
import ActionMenu from '../components/ActionMenu.vue';
import AppButton from '../components/AppButton.vue';
import EmptyState from '../components/EmptyState.vue';
import LoadError from '../components/LoadError.vue';
import LoadingState from '../components/LoadingState.vue';
import SearchField from '../components/SearchField.vue';
import { libraryPath } from '../language/addresses.ts';
import { useLibrary } from '../stores/library.ts';
import JobList from './JobList.vue';
import JobPane from './JobPane.vue';
import { useJobSearch } from './search.ts';
import WelcomePane from './WelcomePane.vue';

const { name } = defineProps<{ name?: string }>();
const router = useRouter();
const library = useLibrary();
const text = ref('');

const matches = useJobSearch(text);
const selected = computed(() => library.jobs.find((job) => job.name === name) ?? library.jobs[0]);
const ways = computed(() => (['newJob', 'import', 'importFolder', 'linkFolder', 'samples'] as const).map(command));
</script>

<template>
  <div class="abreast">
    <section class="screen" :class="{ side: selected }" aria-label="Library">
      <header class="screen-header">
        <h1 class="grow">Library</h1>
        <ActionMenu :items="ways" :align="selected ? 'start' : 'end'">
          <AppButton :icon="Plus" :busy="library.importing !== undefined">Add</AppButton>
        </ActionMenu>
      </header>
      <LoadError v-if="library.error && !library.loaded" :error="library.error" @retry="library.reload" />
      <LoadingState v-else-if="!library.loaded" />
      <WelcomePane v-else-if="!selected" />
      <template v-else>
        <SearchField v-model="text" class="search" label="Search jobs" />
        <JobList
          v-if="matches.length > 0"
          :jobs="matches"
          :selected="selected.name"
          @select="router.replace(libraryPath($event))"
        />
        <EmptyState v-else :icon="SearchX" title="No jobs match"
          ><AppButton @click="text = ''">Clear search</AppButton></EmptyState
        >
      </template>
    </section>
    <JobPane v-if="selected" :key="selected.name" :summary="selected" />
  </div>
</template>

<style scoped>
.side {
  flex: none;
  width: clamp(256px, 23vw, 340px);
  border-right: 1px solid var(--border);
}

.search {
  margin: 8px 8px 4px;
}
</style>

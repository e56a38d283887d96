<script setup lang="ts">
import { ref } from 'vue';
import XmlEditor from '../editor/XmlEditor.vue';
import LoadError from '../components/LoadError.vue';
import LoadingState from '../components/LoadingState.vue';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';

const props = defineProps<{ executionId: number }>();
const { data, error, reload } = useQuery(
  () => props.executionId,
  (executionId) => call('definition', { executionId }),
);
const chosen = ref<string>();
</script>

<template>
  <template v-if="data">
    <div v-if="Object.keys(data.sources).length > 1" class="toolbar">
      <select
        aria-label="File"
        :value="chosen ?? data.file"
        @change="chosen = ($event.target as HTMLSelectElement).value"
      >
        <option v-for="(_, file) in data.sources" :key="file">{{ file }}</option>
      </select>
    </div>
    <XmlEditor label="The job as it was run" :model-value="data.sources[chosen ?? data.file]" />
  </template>
  <LoadError v-else-if="error" :error @retry="reload" />
  <LoadingState v-else />
</template>

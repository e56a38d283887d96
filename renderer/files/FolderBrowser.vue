<script setup lang="ts">
import { ArrowUp, File, Folder } from '@lucide/vue';
import { computed, ref, useTemplateRef, watch } from 'vue';
import type { FolderEntry, PathRequest } from '../../main/api/types.ts';
import AppButton from '../components/AppButton.vue';
import AppDialog from '../components/AppDialog.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import type { Column } from '../grid/column.ts';
import DataGrid from '../grid/DataGrid.vue';
import { useAction } from '../host/action.ts';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { formatBytes, formatCount, formatTime } from '../language/format.ts';
import { useNotices } from '../stores/notices.ts';

const { request, answer } = defineProps<{ request: PathRequest; answer: (path: string | null) => void }>();
const notices = useNotices();

const VERBS = { open: 'Choose', save: 'Save here', folder: 'Choose this folder' };
const COLUMNS: Column<FolderEntry>[] = [
  { id: 'name', label: 'Name', width: 160, grow: 1 },
  {
    id: 'size',
    label: 'Size',
    width: 84,
    look: 'count',
    text: ({ folder, size }) => (folder ? '' : formatBytes(size)),
  },
  { id: 'modified', label: 'Modified', width: 136, look: 'muted', text: ({ modified }) => formatTime(modified) },
];

const folder = ref(request.folder ?? '');
const filter = ref('');
const name = ref(request.name ?? '');
const active = ref(-1);
const grid = useTemplateRef<{ scrollTo(top: number): void }>('grid');

const { data: listing, error } = useQuery(
  () => ({ folder: folder.value, filter: filter.value, extensions: request.extensions }),
  (subject) => call('listFolder', subject),
);
const entries = computed(() => listing.value?.entries ?? []);

watch(listing, () => {
  active.value = -1;
  grid.value?.scrollTo(0);
});
watch(active, (index) => {
  if (request.kind !== 'folder' && entries.value[index]?.folder === false) name.value = entries.value[index].name;
});

function enter(path: string): void {
  folder.value = path;
  filter.value = '';
  if (request.kind !== 'save') name.value = '';
}

const accept = useAction(async () => {
  const found = await call('inspectPath', { path: name.value.trim(), from: listing.value?.folder });
  if (found.kind === 'folder') {
    name.value = request.name ?? '';
    return request.kind === 'folder' ? answer(found.path) : enter(found.path);
  }
  if (request.kind === 'folder') throw new Error(`There is no folder ${found.path}.`);
  if (request.kind === 'open' && found.kind === 'missing') throw new Error(`There is no file ${found.path}.`);
  const question = { title: 'Replace this file?', text: `${found.path} already exists.`, confirm: 'Replace' };
  if (request.kind === 'open' || found.kind === 'missing' || (await notices.confirm(question))) answer(found.path);
});

function acceptActiveFile(): void {
  if (request.kind !== 'folder' && entries.value[active.value]?.folder === false) void accept.run();
}

const problem = computed(() => accept.error ?? error.value?.message);
</script>

<template>
  <AppDialog :title="request.title" size="wide" @close="answer(null)">
    <div class="inline">
      <AppButton
        :icon="ArrowUp"
        label="Up one folder"
        :unavailable="!listing?.parent && 'This is the top.'"
        @click="enter(listing!.parent!)"
      />
      <input
        class="grow"
        type="text"
        aria-label="Folder"
        spellcheck="false"
        :value="error ? folder : listing?.folder"
        @change="enter(($event.target as HTMLInputElement).value)"
      />
      <input v-model="filter" class="filter" type="search" aria-label="Filter by name" placeholder="Filter by name" />
    </div>

    <div class="panes framed">
      <ul aria-label="Places">
        <li v-for="place in listing?.places" :key="place.path">
          <AppButton
            kind="quiet"
            :icon="Folder"
            :aria-pressed="place.path === listing?.folder"
            @click="enter(place.path)"
          >
            <span class="truncate">{{ place.name }}</span>
          </AppButton>
        </li>
      </ul>
      <div class="screen">
        <DataGrid
          ref="grid"
          v-model:active="active"
          label="Files"
          :columns="COLUMNS"
          :count="entries.length"
          :row-at="(index) => entries[index]"
          @open="(entry) => entry.folder && enter(entry.path)"
          @dblclick="acceptActiveFile"
          @keydown.enter="acceptActiveFile"
        >
          <template #name="{ row }">
            <span class="inline" :title="row.name">
              <component :is="row.folder ? Folder : File" :class="row.folder ? 'folder' : 'muted'" aria-hidden="true" />
              <span class="truncate">{{ row.name }}</span>
            </span>
          </template>
        </DataGrid>
        <p v-if="listing?.more" class="note small muted">
          {{ formatCount(listing.more) }} more. Filter by name to find them.
        </p>
        <p v-else-if="listing && entries.length === 0" class="note small muted">Nothing to choose in this folder.</p>
      </div>
    </div>

    <NoticeBanner v-if="problem" tone="bad" role="alert">{{ problem }}</NoticeBanner>

    <template #actions>
      <input
        v-model="name"
        class="grow"
        type="text"
        data-autofocus
        spellcheck="false"
        aria-label="Name or path"
        placeholder="Name or path"
        @keydown.enter.prevent="accept.run()"
      />
      <AppButton @click="answer(null)">Cancel</AppButton>
      <AppButton
        kind="primary"
        :unavailable="request.kind !== 'folder' && !name.trim() && 'Choose or name a file first.'"
        @click="accept.run()"
      >
        {{ VERBS[request.kind] }}
      </AppButton>
    </template>
  </AppDialog>
</template>

<style scoped>
.filter {
  width: 160px;
}

.panes {
  height: 336px;
  min-height: 140px;
}

ul {
  flex: none;
  width: 156px;
  padding: 4px;
  overflow: auto;
  border-right: 1px solid var(--border);
  background: var(--sunken);
}

.panes li > .button {
  justify-content: flex-start;
  width: 100%;
}

.folder {
  color: var(--accent);
}

.note {
  padding: 8px 16px;
}
</style>

<script setup lang="ts">
import { TabsContent, TabsList, TabsRoot, TabsTrigger } from 'reka-ui';
import { formatCount } from '../language/format.ts';
import PaneGuard from './PaneGuard.vue';

interface Tab {
  /** Also the name of the slot that holds its content. */
  id: string;
  label: string;
  count?: number;
}

defineProps<{ tabs: Tab[]; label: string }>();
const current = defineModel<string>({ required: true });
</script>

<template>
  <TabsRoot v-model="current" class="screen">
    <div class="bar inline">
      <TabsList class="tabs" :aria-label="label">
        <TabsTrigger v-for="tab in tabs" :key="tab.id" :value="tab.id" class="tab">
          {{ tab.label }}
          <span v-if="tab.count" class="tag count">{{ formatCount(tab.count) }}</span>
        </TabsTrigger>
      </TabsList>
      <div class="tools inline grow"><slot name="tools" /></div>
    </div>
    <TabsContent v-for="tab in tabs" :key="tab.id" :value="tab.id" class="content screen" tabindex="-1">
      <PaneGuard><slot :name="tab.id" /></PaneGuard>
    </TabsContent>
  </TabsRoot>
</template>

<style scoped>
.bar {
  flex: none;
  padding: 0 16px 0 8px;
  border-bottom: 1px solid var(--border);
}

.tabs {
  display: flex;
}

.tools {
  justify-content: flex-end;
}

.tab {
  display: flex;
  align-items: center;
  gap: 6px;
  height: 36px;
  padding: 0 8px;
  border: 0;
  outline-offset: -3px;
  background: none;
  color: var(--muted);
  font-weight: 500;
  white-space: nowrap;
}

.tab:hover {
  color: var(--text);
}

.tab[data-state='active'] {
  box-shadow: inset 0 -2px var(--accent);
  color: var(--text);
}

.content[hidden] {
  display: none;
}
</style>

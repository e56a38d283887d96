<script setup lang="ts">
import { Activity, History, LibraryBig, Menu, Rocket, Search } from '@lucide/vue';
import { computed } from 'vue';
import { useRoute } from 'vue-router';
import icon from '../../resources/icons/icon.svg';
import { command, commands } from '../commands/commands.ts';
import { spellKeys } from '../commands/keys.ts';
import ActionMenu from '../components/ActionMenu.vue';
import AppButton from '../components/AppButton.vue';
import KeyHint from '../components/KeyHint.vue';
import { desktop } from '../host/desktop.ts';
import { useRuns } from '../stores/runs.ts';
import ActiveRun from './ActiveRun.vue';
import { useScreens } from './screens.ts';

const ICONS = { library: LibraryBig, launch: Rocket, run: Activity, history: History };

const route = useRoute();
const runs = useRuns();
const screens = useScreens();

// A browser has no menu bar of ours, so the commands that apply are gathered here.
const menu = computed(() =>
  commands.value
    .filter(({ enabled }) => enabled)
    .map((item, index, all) => ({ ...item, separated: index > 0 && all[index - 1].menu !== item.menu })),
);
</script>

<template>
  <nav class="sidebar" aria-label="Screens">
    <div class="brand inline">
      <img :src="icon" alt="" width="24" height="24" />
      <strong class="grow">Stepwell</strong>
      <ActionMenu v-if="!desktop" :items="menu" align="start">
        <AppButton kind="quiet" :icon="Menu" label="Menu" />
      </ActionMenu>
    </div>
    <RouterLink
      v-for="(path, id) in screens"
      :key="id"
      :to="path"
      class="item option"
      :aria-current="route.path.startsWith(`/${id}`) ? 'page' : undefined"
      :title="spellKeys(command(id).keys!)"
    >
      <component :is="ICONS[id]" aria-hidden="true" />
      {{ command(id).label }}
    </RouterLink>

    <section class="active" aria-label="Active runs">
      <template v-if="runs.running.length > 0">
        <h2 class="section-title">Active runs</h2>
        <ActiveRun v-for="run in runs.running" :key="run.executionId" :run class="item" />
      </template>
    </section>

    <button type="button" class="item option" @click="command('palette').run()">
      <Search aria-hidden="true" />
      <span class="grow">Commands</span>
      <KeyHint keys="Mod+K" />
    </button>
  </nav>
</template>

<style scoped>
.sidebar {
  display: flex;
  flex: none;
  flex-direction: column;
  gap: 2px;
  width: clamp(168px, 15vw, 208px);
  padding: 0 8px 8px;
  border-right: 1px solid var(--border);
  background: var(--sunken);
}

.brand {
  flex: none;
  height: 52px;
  padding-left: 4px;
  font-size: 14px;
}

.item {
  border: 0;
  border-radius: var(--radius);
  background: none;
  color: var(--text);
  font-weight: 500;
  text-align: left;
  text-decoration: none;
}

.item:focus-visible {
  outline: 2px solid var(--accent);
  outline-offset: -2px;
}

.item > svg {
  color: var(--muted);
}

.item:hover {
  background: var(--hover);
}

.item.option[aria-current] {
  background: var(--selected);
}

.item[aria-current] > svg {
  color: var(--accent);
}

.active {
  flex: 1;
  min-height: 0;
  margin-top: 16px;
  overflow: auto;
}

.active h2 {
  padding: 0 8px 4px;
}
</style>

<script setup lang="ts">
import { ref } from 'vue';
import CommandPalette from './commands/CommandPalette.vue';
import { useCommand } from './commands/commands.ts';
import { useShortcuts } from './commands/shortcuts.ts';
import PaneGuard from './components/PaneGuard.vue';
import DropLayer from './files/DropLayer.vue';
import FolderBrowser from './files/FolderBrowser.vue';
import UpkeepCommands from './history/UpkeepCommands.vue';
import { useConnection } from './host/connection.ts';
import PackageDialogs from './library/PackageDialogs.vue';
import ResumeDialog from './run/ResumeDialog.vue';
import ConnectionBanner from './shell/ConnectionBanner.vue';
import NoticeLayer from './shell/NoticeLayer.vue';
import RecoveryBanner from './shell/RecoveryBanner.vue';
import { useRunAlerts } from './shell/run-alerts.ts';
import SideBar from './shell/SideBar.vue';
import { useFilePicker } from './stores/file-picker.ts';
import { usePreferences } from './stores/preferences.ts';
import { useRunControl } from './stores/run-control.ts';
import NewJobCommands from './wizard/NewJobCommands.vue';

const connection = useConnection();
const preferences = usePreferences();
const control = useRunControl();
const picker = useFilePicker();
const paletteOpen = ref(false);

useShortcuts();
useRunAlerts();
useCommand('palette', { run: () => (paletteOpen.value = true) });
for (const theme of ['system', 'light', 'dark'] as const) {
  useCommand(`${theme}Theme`, {
    run: () => preferences.save({ theme }),
    unavailable: () => (preferences.values.theme ?? 'system') === theme && 'It is in use.',
  });
}

connection.onEvent((event) => event.type === 'snapshot' && preferences.load());
void connection.stayConnected();
</script>

<template>
  <div class="shell">
    <SideBar />
    <main class="screen">
      <ConnectionBanner v-if="connection.lostAt" />
      <RecoveryBanner />
      <RouterView v-slot="{ Component, route }">
        <PaneGuard>
          <KeepAlive include="HistoryScreen">
            <component :is="Component" :key="route.meta.fresh ? route.fullPath : undefined" />
          </KeepAlive>
        </PaneGuard>
      </RouterView>
    </main>
  </div>

  <CommandPalette v-if="paletteOpen" @close="paletteOpen = false" />
  <ResumeDialog v-if="control.resuming" :run="control.resuming" @close="control.resuming = undefined" />
  <PackageDialogs />
  <NewJobCommands />
  <UpkeepCommands />
  <FolderBrowser v-if="picker.browsing" v-bind="picker.browsing" />
  <DropLayer />
  <NoticeLayer />
</template>

<style>
.shell {
  display: flex;
  height: 100%;
}

.shell .shell-banner {
  padding-inline: 16px 20px;
  border-width: 0 0 1px;
  border-radius: 0;
}
</style>

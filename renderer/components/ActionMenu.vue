<script setup lang="ts">
import {
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuPortal,
  DropdownMenuRoot,
  DropdownMenuSeparator,
  DropdownMenuTrigger,
} from 'reka-ui';
import KeyHint from './KeyHint.vue';
import type { MenuItem } from './menu.ts';

/** The slot holds the button that opens it. */
const { align = 'end' } = defineProps<{ items: MenuItem[]; align?: 'start' | 'end' }>();
const emit = defineEmits<{ open: [] }>();

// The menu gives focus back to its button first, so that a dialog opened by the item returns there.
let chosen: MenuItem | undefined;
function runChosen(): void {
  const item = chosen;
  chosen = undefined;
  if (item) setTimeout(() => item.run());
}
</script>

<template>
  <DropdownMenuRoot :modal="false" @update:open="$event && emit('open')">
    <DropdownMenuTrigger as-child><slot /></DropdownMenuTrigger>
    <DropdownMenuPortal>
      <DropdownMenuContent
        class="menu floating"
        :align
        :side-offset="4"
        :collision-padding="8"
        @close-auto-focus="runChosen"
      >
        <template v-for="item in items" :key="item.label">
          <DropdownMenuSeparator v-if="item.separated" class="menu-separator" />
          <DropdownMenuItem class="option" :disabled="Boolean(item.unavailable)" @select="chosen = item">
            <component :is="item.icon" v-if="item.icon" class="muted" aria-hidden="true" />
            <div class="grow wrap">
              {{ item.label }}
              <div v-if="item.unavailable" class="small">{{ item.unavailable }}</div>
            </div>
            <KeyHint v-if="item.keys" :keys="item.keys" />
          </DropdownMenuItem>
        </template>
      </DropdownMenuContent>
    </DropdownMenuPortal>
  </DropdownMenuRoot>
</template>

<style>
.menu {
  min-width: 220px;
  max-width: 360px;
  max-height: var(--reka-dropdown-menu-content-available-height);
  padding: 4px;
  overflow: auto;
}

.menu-separator {
  height: 1px;
  margin: 4px -4px;
  background: var(--border);
}
</style>

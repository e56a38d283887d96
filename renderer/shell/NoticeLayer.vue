<script setup lang="ts">
import { X } from '@lucide/vue';
import { ToastProvider, ToastRoot, ToastViewport } from 'reka-ui';
import AppButton from '../components/AppButton.vue';
import AppDialog from '../components/AppDialog.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import { useNotices } from '../stores/notices.ts';

const notices = useNotices();
</script>

<template>
  <div class="visually-hidden" role="status">{{ notices.announcement }}</div>

  <ToastProvider>
    <ToastRoot
      v-for="[id, { tone, text, action }] in notices.shown"
      :key="id"
      as="div"
      class="toast"
      :duration="tone === 'bad' ? 20_000 : action ? 10_000 : 4000"
      @update:open="notices.shown.delete(id)"
    >
      <NoticeBanner :tone>
        {{ text }}
        <template #actions>
          <AppButton v-if="action" @click="(notices.shown.delete(id), action.run())">{{ action.label }}</AppButton>
          <AppButton kind="quiet" :icon="X" label="Dismiss" @click="notices.shown.delete(id)" />
        </template>
      </NoticeBanner>
    </ToastRoot>
    <ToastViewport as="div" class="toasts" />
  </ToastProvider>

  <AppDialog v-if="notices.question" :title="notices.question.title" @close="notices.question.answer(false)">
    <p class="wrap">{{ notices.question.text }}</p>
    <template #actions>
      <AppButton data-autofocus @click="notices.question.answer(false)">Cancel</AppButton>
      <AppButton kind="danger" @click="notices.question.answer(true)">{{ notices.question.confirm }}</AppButton>
    </template>
  </AppDialog>
</template>

<style>
.toasts {
  position: fixed;
  right: 16px;
  bottom: 64px;
  z-index: 40;
  display: grid;
  gap: 8px;
  width: 380px;
}

.toast {
  border-radius: var(--radius);
  box-shadow: var(--shadow);
  /* Also while a dialog is open. */
  pointer-events: auto;
}
</style>

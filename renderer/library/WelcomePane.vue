<script setup lang="ts">
import { FilePlus, FlaskConical, PackagePlus } from '@lucide/vue';
import icon from '../../resources/icons/icon.svg';
import { command } from '../commands/commands.ts';
import AppButton from '../components/AppButton.vue';
import ChoiceCard from '../components/ChoiceCard.vue';
import { useLibrary } from '../stores/library.ts';

const library = useLibrary();
</script>

<template>
  <div class="scroll padded stack">
    <div class="welcome stack">
      <img :src="icon" alt="" width="56" height="56" />
      <div class="words stack tight">
        <h2>Welcome to Stepwell</h2>
        <p class="muted">Run jobs over your files, see what became of every row, and resume after any failure.</p>
      </div>
      <ChoiceCard
        :icon="FilePlus"
        title="New job from a file"
        text="Clean, merge, look up, sum or split your own data. Or drop it here."
        :keys="command('newJob').keys"
        @click="command('newJob').run()"
      />
      <ChoiceCard
        :icon="FlaskConical"
        title="Try a sample"
        text="Clean a file of orders. The data comes with it."
        @click="library.trySample('orders')"
      />
      <ChoiceCard
        :icon="PackagePlus"
        title="Import a package"
        text="A zip, a jar or a job’s XML. You can also drop it on this window."
        :keys="command('import').keys"
        @click="command('import').run()"
      />
      <AppButton kind="quiet" class="more" @click="command('samples').run()">More samples…</AppButton>
    </div>
  </div>
</template>

<style scoped>
.welcome {
  align-items: center;
  gap: 8px;
  width: min(540px, 100%);
  margin: auto;
}

.words {
  margin-bottom: 16px;
  text-align: center;
}

h2 {
  font-size: 20px;
  line-height: 28px;
}

.more {
  color: var(--accent);
}
</style>

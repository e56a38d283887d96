<script setup lang="ts">
import { useRouter } from 'vue-router';
import type { JobDetails, Parameter } from '../../main/api/types.ts';
import AppButton from '../components/AppButton.vue';
import LocalTime from '../components/LocalTime.vue';
import JobDiagram from '../diagram/JobDiagram.vue';
import RunList from '../history/RunList.vue';
import { useAction } from '../host/action.ts';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { plural } from '../language/format.ts';
import { shortPath } from '../language/paths.ts';
import { useHistory } from '../stores/history.ts';
import { useNotices } from '../stores/notices.ts';
import { useRuns } from '../stores/runs.ts';
import ProblemList from './ProblemList.vue';

const KINDS: Record<Parameter['type'], string> = {
  text: 'Text',
  input: 'Input file',
  output: 'Output file',
  number: 'Number',
  date: 'Date',
  boolean: 'Yes or no',
  choice: 'Choice',
};

const { job } = defineProps<{ job: JobDetails }>();
const emit = defineEmits<{ showLine: [line: number] }>();
const router = useRouter();
const runs = useRuns();
const history = useHistory();
const notices = useNotices();

const { data: nodes } = useQuery(
  () => job.source,
  () => call('jobDiagram', { file: job.file, jobName: job.jobName }),
);
const { data: recent } = useQuery(
  () => runs.revision,
  () => call('history', { jobKey: job.key, limit: 5 }),
);

const scaffold = useAction(async () => {
  const written = await call('writeSkeletons', { name: job.name });
  notices.tell({ tone: 'good', text: `Wrote ${plural(written.length, 'skeleton')} in ${job.package?.location}` });
});

function showAllRuns(): void {
  history.showOnly(job.jobName);
  void router.push('/history');
}
</script>

<template>
  <div class="overview scroll padded stack" tabindex="0">
    <p v-if="job.description" class="wrap">{{ job.description }}</p>

    <section v-if="job.problems.length > 0" class="stack tight">
      <h3 class="section-title">Problems</h3>
      <ProblemList :problems="job.problems" :file="job.file" @choose="emit('showLine', $event)" />
      <div v-if="job.package?.missingArtifacts.length" class="inline scaffold">
        <AppButton :busy="scaffold.busy" @click="scaffold.run()">Write skeletons</AppButton>
        <span class="muted">{{ scaffold.error ?? 'A TypeScript file to fill in for each missing part.' }}</span>
      </div>
    </section>

    <div v-if="nodes?.length" class="diagram framed"><JobDiagram :nodes /></div>

    <section v-if="job.parameters.length > 0">
      <h3 class="section-title">Parameters</h3>
      <table class="table">
        <colgroup>
          <col />
          <col class="kind" />
          <col class="default" />
        </colgroup>
        <thead class="visually-hidden">
          <tr>
            <th>Parameter</th>
            <th>Kind</th>
            <th>Default</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="parameter in job.parameters" :key="parameter.name">
            <th scope="row" class="truncate" :title="parameter.description ?? parameter.label">
              {{ parameter.label }} <code class="muted">{{ parameter.name }}</code>
            </th>
            <td class="muted">{{ parameter.secret ? 'Secret' : KINDS[parameter.type] }}</td>
            <td class="truncate" :title="parameter.default">
              <code v-if="parameter.default">{{ shortPath(parameter.default) }}</code>
              <span v-else class="muted">{{ parameter.required ? 'Required' : 'Optional' }}</span>
            </td>
          </tr>
        </tbody>
      </table>
    </section>

    <section v-if="recent?.total" class="stack tight">
      <div class="inline">
        <h3 class="section-title grow">Recent runs</h3>
        <a href="#/history" class="small" @click.prevent="showAllRuns"
          >{{ plural(recent.total, 'run') }} in the history</a
        >
      </div>
      <RunList :runs="recent.executions" of-one-job />
    </section>

    <p v-if="job.package" class="small muted wrap">
      Package {{ job.package.name }}, version {{ job.package.version }}.
      {{ job.linked ? 'Linked to' : 'Imported from' }}
      <span :title="job.package.source">{{ shortPath(job.package.source) }}</span>,
      <LocalTime :time="job.package.importTime" />.
    </p>
  </div>
</template>

<style scoped>
.overview {
  gap: 20px;
}

.diagram {
  flex: none;
  min-height: 112px;
  max-height: 400px;
}

.scaffold {
  margin-top: 4px;
}

.table {
  table-layout: fixed;
}

.table th {
  padding-left: 0;
}

.kind {
  width: 96px;
}

.default {
  width: 36%;
}

td code,
th code {
  line-height: 1;
}

th code {
  margin-left: 4px;
}
</style>

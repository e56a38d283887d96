import { useFilter } from 'reka-ui';
import { computed, type ComputedRef, type Ref } from 'vue';
import type { JobSummary } from '../../main/api/types.ts';
import { useLibrary } from '../stores/library.ts';

/** The jobs whose name or description holds every word, whatever the case and accents. */
export function useJobSearch(text: Ref<string>): ComputedRef<JobSummary[]> {
  const library = useLibrary();
  const { contains } = useFilter({ sensitivity: 'base' });
  return computed(() => {
    const words = text.value.split(/\s+/);
    return library.jobs.filter(({ name, description }) =>
      words.every((word) => contains(`${name} ${description ?? ''}`, word)),
    );
  });
}

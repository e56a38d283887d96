import { shallowRef } from 'vue';

const PAGE_SIZE = 200;

export interface Page<Row> {
  rows: Row[];
  total: number;
}

/**
 * Feeds a DataGrid from a list that stays on the host, holding only the pages in view. One load runs at a time, so a
 * dragged scroll bar asks for where it is now, not for all that it passed.
 */
export function usePagedRows<Row>(fetchPage: (offset: number, limit: number) => Promise<Page<Row>>) {
  const pages = shallowRef(new Map<number, Row[]>());
  /** Undefined until the first answer. */
  const total = shallowRef<number>();
  const error = shallowRef<Error>();
  let wanted = [0];
  let outdated = true;
  let loading = false;

  async function load(): Promise<void> {
    if (loading) return;
    loading = true;
    try {
      while (outdated || wanted.some((page) => !pages.value.has(page))) {
        const kept = outdated ? undefined : pages.value;
        outdated = false;
        const fresh = await Promise.all(
          wanted.map(async (page) => {
            const rows = kept?.get(page);
            return { page, ...(rows ? { rows, total: undefined } : await fetchPage(page * PAGE_SIZE, PAGE_SIZE)) };
          }),
        );
        pages.value = new Map(fresh.map(({ page, rows }) => [page, rows]));
        total.value = fresh.find((page) => page.total !== undefined)?.total;
      }
      error.value = undefined;
    } catch (thrown) {
      error.value = thrown as Error;
      outdated = true;
    } finally {
      loading = false;
    }
  }

  return {
    total,
    error,
    rowAt: (index: number): Row | undefined => pages.value.get(Math.floor(index / PAGE_SIZE))?.[index % PAGE_SIZE],
    /** Loads the rows in view and half a page to either side. */
    show(first: number, end: number): void {
      const from = Math.max(0, Math.floor(first / PAGE_SIZE - 0.5));
      const to = Math.floor(Math.min(end + PAGE_SIZE / 2, Math.max(end, total.value ?? 0)) / PAGE_SIZE);
      wanted = Array.from({ length: to - from + 1 }, (_, place) => from + place);
      void load();
    },
    /** Asks again. The old rows stay until the new ones arrive. */
    refresh(): void {
      outdated = true;
      void load();
    },
  };
}

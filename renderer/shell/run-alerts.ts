import { useRouter } from 'vue-router';
import { desktop } from '../host/desktop.ts';
import { runPath } from '../language/addresses.ts';
import { runStatus, runTitle } from '../language/figures.ts';
import { outcome } from '../language/sentences.ts';
import { isLive, STATUSES } from '../language/status.ts';
import { useNotices } from '../stores/notices.ts';
import { useRuns } from '../stores/runs.ts';

/** Says when a run changes status: to screen readers always, and to everyone when it ends out of sight. */
export function useRunAlerts(): void {
  const router = useRouter();
  const notices = useNotices();

  useRuns().onStatusChange((run) => {
    const { label, tone } = STATUSES[runStatus(run)];
    const text = `${runTitle(run)}: ${label}`;
    const open = (): unknown => router.push(runPath(run));
    if (isLive(run.status) || router.currentRoute.value.path === runPath(run)) notices.announcement = text;
    else notices.tell({ tone, text, action: { label: 'Open', run: open } });

    if (isLive(run.status) || document.hasFocus() || Notification.permission !== 'granted') return;
    new Notification(text, { body: outcome(run), tag: runPath(run) }).addEventListener('click', () => {
      desktop?.showWindow();
      window.focus();
      open();
    });
  });
}

import { localTime, safeName } from '../../wording.ts';
import type { Report } from '../model.ts';
import { timeZone } from '../phrases.ts';
import { listPage } from './list-page.ts';
import { Markup, markup } from './markup.ts';
import { moment } from './parts.ts';
import { runPage } from './run-page.ts';
import { STYLE } from './style.ts';

/** One page that needs no other file, and may load or run nothing. */
export function asHtml(report: Report): string {
  const title = report.kind === 'run' ? `${report.jobName}, run ${report.executionId}` : 'Run history';
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<main>
${report.kind === 'run' ? runPage(report) : listPage(report)}</main>
<footer>Made by Stepwell ${moment(report.madeTime)}. Times are in the ${timeZone()} time zone.</footer>
</body>
</html>
`.text;
}

/** A file name for the report, without an extension. */
export function suggestedName(report: Report): string {
  if (report.kind === 'list') return `run-history-${localTime(report.madeTime).slice(0, 10)}`;
  return `${safeName(report.jobName)}-run-${report.executionId}`;
}

// All that the renderer may know of the host.
//
//   POST /api/<operation>   the input as JSON; answers 200 with the result, or an ErrorBody
//   GET  /api/events        server-sent events, each a HostEvent as JSON in `data`
//
// Every request carries the header `X-Stepwell: 1`, and on loopback `Authorization: Bearer <token>` too. EventSource
// can send neither, so read the feed with `fetch`.

export type { RowSource } from '../../engine/instance/row-sources.ts';
export type * from '../../engine/library/views.ts';
export type * from '../../engine/operator/requests.ts';
export type * from '../../engine/operator/views.ts';
export type * from '../../engine/recipe/views.ts';
export type * from '../../engine/runtime/executions.ts';
export type { DesktopBridge, DesktopMenu, DesktopOperations, PathRequest } from './app/desktop.ts';
export type * from './app/views.ts';
export type { ErrorBody } from './error-body.ts';
export type { InputOf, OutputOf } from './operation.ts';
export type { Input, Operations } from './operations.ts';

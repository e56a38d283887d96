import type { DesktopBridge } from '../../main/api/types.ts';

/** Undefined in a browser. Where it is present, so are the native operations. */
export const desktop = (window as { desktop?: DesktopBridge }).desktop;

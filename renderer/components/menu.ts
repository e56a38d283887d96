import type { Component } from 'vue';

export interface MenuItem {
  label: string;
  icon?: Component;
  /** Such as `Mod+Shift+Enter`. */
  keys?: string;
  /** Why it cannot be chosen now. */
  unavailable?: string | false;
  /** Whether a line comes before it. */
  separated?: boolean;
  run(): unknown;
}

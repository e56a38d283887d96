// The shapes of what only the app asks for.

export interface Preferences {
  theme?: 'system' | 'light' | 'dark';
  /** Where the file picker opens. */
  lastFolder?: string;
}

export interface FolderEntry {
  name: string;
  path: string;
  folder: boolean;
  size: number;
  modified: number;
}

export interface FolderListing {
  folder: string;
  parent: string | null;
  /** Folders first, then by name. */
  entries: FolderEntry[];
  /** How many more match than are listed. */
  more: number;
  places: { name: string; path: string }[];
}

export interface PathFacts {
  path: string;
  kind: 'file' | 'folder' | 'missing';
  size: number | null;
  modified: number | null;
}

export interface DiagramRoute {
  /** The exit status that takes it; null for the `next` attribute. */
  on: string | null;
  /** A sibling's id, or how the job ends. */
  to: { id: string } | { ending: 'end' | 'fail' | 'stop' };
}

/** An element of a job. Routes never leave the list that it stands in. */
export interface DiagramNode {
  id: string;
  kind: 'step' | 'decision' | 'flow' | 'split';
  /** The artifacts that do its work, in order. */
  artifacts: string[];
  partitioned: boolean;
  routes: DiagramRoute[];
  /** A flow's elements, or a split's flows. */
  children: DiagramNode[];
}

export interface Vocabulary {
  elements: { name: string; attributes: string[]; children: string[] }[];
  builtIns: {
    name: string;
    role: string;
    description: string;
    properties: { name: string; description: string; required: boolean; values: string[] }[];
  }[];
}

const HEAP_MEGABYTES = {
  // Rows die young: half of the usual nursery is as fast.
  'min-semi-space-size': 8,
  'max-semi-space-size': 8,
  // Else loading the modules alone sets off a full collection.
  'initial-old-space-size': 32,
};

/** V8 reads these as a job's thread starts. */
export const HEAP_FLAGS = Object.entries(HEAP_MEGABYTES).map(([name, size]) => `--${name}=${size}`);

export const DEFAULT_HEAP_FLAGS = Object.keys(HEAP_MEGABYTES).map((name) => `--${name}=0`);

// Spring's own classes that are not built-ins, under their simple names. Each takes its values and a context.

export * from './items.ts';
export * from './line-aggregating.ts';
export * from './line-mapping.ts';
export * from './steps.ts';

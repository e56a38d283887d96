// Sucrase keeps its types in another folder than its modules.
declare module 'sucrase/dist/esm/parser/index.js' {
  export * from 'sucrase/dist/types/parser/index.js';
}

import type { BuiltInContext } from '../built-in.ts';
import type { Declaration, PropertyDeclarations, Role } from '../declaration.ts';

// Spring's file classes, as built-ins that only a bean can name. The bean's own values come in `context.properties`.

type Create = (path: string, values: never, context: BuiltInContext) => Promise<object>;

function declared(stock: string, role: Role, load: () => Promise<Create>): Declaration {
  const properties: PropertyDeclarations = {
    path: { type: role === 'writer' ? 'output' : 'input', required: true, description: "It is the bean's resource." },
    layout: { type: 'text', description: 'A digest of the bean, so that a resume notices a change to it.' },
  };
  return {
    name: `spring:${stock}`,
    role,
    description: `Spring's ${stock}.`,
    properties,
    create: async ({ path }, context) => (await load())(String(path), context.properties as never, context),
  };
}

export const springBuiltIns: Declaration[] = [
  declared('FlatFileItemReader', 'reader', async () => (await import('./flat-file-reader.ts')).flatFileReader),
  declared('JsonItemReader', 'reader', async () => (await import('./marshalled.ts')).jsonReader),
  declared('StaxEventItemReader', 'reader', async () => (await import('./marshalled.ts')).staxReader),
  declared('FlatFileItemWriter', 'writer', async () => (await import('./flat-file-writer.ts')).flatFileWriter),
  declared('JsonFileItemWriter', 'writer', async () => (await import('./marshalled.ts')).jsonWriter),
  declared('StaxEventItemWriter', 'writer', async () => (await import('./marshalled.ts')).staxWriter),
  declared('MultiResourcePartitioner', 'mapper', async () => (await import('./resources.ts')).resourcePartitioner),
];

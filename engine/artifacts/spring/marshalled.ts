import type { Properties } from '../../definition/model.ts';
import type { BuiltInContext, BuiltInReader, BuiltInWriter } from '../built-in.ts';
import { ResourceWriter, type WriterValues } from './resource-writer.ts';
import { type ReaderValues, resourceSettings } from './resources.ts';

// Spring's JSON and StAX readers and writers. An item's fields are its keys or child elements.

interface StaxWriterValues extends WriterValues {
  marshaller: { aliases?: Record<string, string>; classesToBeBound?: string[] };
  rootTagName?: string;
  rootElementAttributes?: Record<string, string>;
}

function asProperties(settings: object): Properties {
  return Object.fromEntries(
    Object.entries(settings).flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]])),
  );
}

/** Spring writes a name in a namespace as `{namespace}name`. */
function splitName(name: string): { namespace?: string; local: string } {
  const [, namespace, local] = /^(?:\{(.*)\})?(.*)$/s.exec(name.trim())!;
  return { namespace, local };
}

/** The element of one item: XStream's alias for its class, or JAXB's default name for it. */
function recordName({ aliases = {}, classesToBeBound = [] }: StaxWriterValues['marshaller']): string | undefined {
  const alias = Object.keys(aliases).find((name) => !aliases[name].startsWith('java.'));
  return alias ?? classesToBeBound[0]?.replace(/.*[.$]/, '').replace(/^./, (first) => first.toLowerCase());
}

export async function jsonReader(path: string, values: ReaderValues, context: BuiltInContext): Promise<BuiltInReader> {
  return context.create('jsonReader', asProperties(await resourceSettings(path, values, context)));
}

export async function staxReader(
  path: string,
  values: ReaderValues & { fragmentRootElementName: string },
  context: BuiltInContext,
): Promise<BuiltInReader> {
  const record = splitName(values.fragmentRootElementName).local;
  return context.create('xmlReader', asProperties({ ...(await resourceSettings(path, values, context)), record }));
}

export async function jsonWriter(path: string, values: WriterValues, context: BuiltInContext): Promise<BuiltInWriter> {
  const properties = asProperties({ path, encoding: values.encoding, format: 'array' });
  return new ResourceWriter(path, values, await context.create('jsonWriter', properties));
}

export async function staxWriter(
  path: string,
  values: StaxWriterValues,
  context: BuiltInContext,
): Promise<BuiltInWriter> {
  const { encoding, marshaller, rootTagName = 'root', rootElementAttributes = {} } = values;
  const { namespace, local: root } = splitName(rootTagName);
  const attributes = Object.entries(rootElementAttributes).map(([name, value]) => [`rootAttribute.${name}`, value]);
  const settings = {
    path,
    encoding,
    root,
    namespace,
    record: recordName(marshaller),
    indent: false,
    ...Object.fromEntries(attributes),
  };
  return new ResourceWriter(path, values, await context.create('xmlWriter', asProperties(settings)));
}

import { dirname, resolve } from 'node:path';
import { getProperties } from 'properties-file';
import { realPath } from '../../artifacts/files/paths.ts';
import type { ArtifactHome } from '../../artifacts/locator.ts';
import { StepwellError, explainFileError, located } from '../../errors.ts';
import type { XmlElement } from '../definition.ts';
import { childrenOf } from '../grammar.ts';
import type { Sources } from '../sources.ts';
import { parseXml } from '../xml.ts';
import { is, isActive, isSpring, shortcutOf } from './grammar.ts';
import { isAddress, pathOfResource } from './resources.ts';

const MAX_FILES = 200;

/** Those that only say what to do about something missing, or that change nothing here. */
const PLACEHOLDER_SETTINGS = [
  ...'location locations properties ignoreResourceNotFound ignoreUnresolvable ignoreUnresolvablePlaceholders'.split(
    ' ',
  ),
  ...'order systemPropertiesMode systemPropertiesModeName fileEncoding localOverride'.split(' '),
];

/** An element that no file can hold, as it is in no namespace of Spring's: the loader's word to the reader. */
function note(name: string, { place }: XmlElement, attributes: Record<string, string>, text = ''): XmlElement {
  return { name, namespace: 'stepwell:loader', attributes, children: [], text, place };
}

function isConfigurer(element: XmlElement): boolean {
  const isBean =
    is(element, 'beans', 'bean') && /\.Property(Sources)?PlaceholderConfigurer$/.test(element.attributes.class);
  return isBean || is(element, 'context', 'property-placeholder');
}

function textsIn(element: XmlElement): string[] {
  if (element.children.length > 0) return element.children.flatMap(textsIn);
  return [element.attributes.value ?? element.text];
}

/** The settings of `<context:property-placeholder>`, or of a configurer bean, under the bean's names for them. */
function settingsOf(configurer: XmlElement): Map<string, XmlElement> {
  const attributes = Object.entries(configurer.attributes).flatMap(([attribute, value]) => {
    const name = configurer.name === 'bean' ? shortcutOf(attribute, 'p') : attribute;
    const camel = name?.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
    return camel ? [[camel, note('property', configurer, { value })] as const] : [];
  });
  const properties = childrenOf(configurer, 'property').map((child) => [child.attributes.name, child] as const);
  return new Map([...attributes, ...properties]);
}

class Importer {
  private readonly imported = new Set<string>();

  constructor(
    private readonly sources: Sources,
    private readonly home: ArtifactHome,
  ) {}

  document(root: XmlElement): XmlElement {
    this.imported.add(root.place.file);
    return this.beans(root.name === 'beans' ? root : { ...note('beans', root, {}), namespace: '', children: [root] });
  }

  private beans(beans: XmlElement): XmlElement {
    return isActive(beans) ? { ...beans, children: beans.children.flatMap((child) => this.expand(child)) } : beans;
  }

  private expand(element: XmlElement): XmlElement[] {
    try {
      if (is(element, 'beans', 'beans')) return [this.beans(element)];
      if (is(element, 'beans', 'import')) return this.import(element);
      return [isConfigurer(element) ? this.placeholders(element) : element];
    } catch (thrown) {
      const error = explainFileError(thrown);
      if (!(error instanceof StepwellError)) throw error;
      return [note('problem', element, { code: error.code }, located(error.message, error.place))];
    }
  }

  private files(written: string, { place }: XmlElement): string[] {
    const location = written.trim().replace(/\$\{[^{}:]*:([^{}]*)\}/g, '$1');
    if (location === '' || location.includes('${') || isAddress(location)) {
      throw new StepwellError('unsupported', `"${location}" cannot be read. Name a file beside the job.`);
    }
    const path = resolve(
      dirname(place.file),
      pathOfResource(location, this.home, (candidate) => this.sources.has(candidate)),
    );
    const bare = location.replace(/^classpath\*:/, '');
    if (!/[*?]/.test(bare)) return [realPath(path)];
    if (/[*?].*\//.test(bare)) {
      throw new StepwellError(
        'unsupported',
        `In "${location}", only the file's name may be a pattern. Import each folder.`,
      );
    }
    return this.sources.filesLike(path);
  }

  private import(element: XmlElement): XmlElement[] {
    return this.files(element.attributes.resource ?? '', element).flatMap((file) => {
      if (this.imported.has(file)) return [];
      if (this.imported.size >= MAX_FILES) {
        throw new StepwellError('too-large', `A job may import ${MAX_FILES} files at most. Import only what it uses.`);
      }
      const { root } = parseXml(this.sources.xml(file), file);
      if (!isSpring(root)) throw new StepwellError('not-a-job', "Only Spring's <beans> can be imported.", root);
      return this.document(root);
    });
  }

  private placeholders(configurer: XmlElement): XmlElement {
    const settings = settingsOf(configurer);
    const texts = (name: string): string[] => (settings.has(name) ? textsIn(settings.get(name)!) : []);
    const unknown = [...settings.keys()].find((name) => !PLACEHOLDER_SETTINGS.includes(name));
    if (unknown) {
      throw new StepwellError('unsupported', `Placeholders do not take "${unknown}". Name their files in "location".`);
    }
    const files = [...texts('location'), ...texts('locations')]
      .flatMap((locations) => locations.split(','))
      .flatMap((location) => this.files(location, configurer))
      .filter((file) => texts('ignoreResourceNotFound')[0] !== 'true' || this.sources.has(file));
    const fromFiles = files.flatMap((file) => Object.entries(getProperties(this.sources.properties(file))));
    const props = childrenOf(settings.get('properties')?.children[0], 'prop');
    const local = props.length
      ? props.map(({ attributes, text }) => [attributes.key, text.trim()])
      : Object.entries(getProperties(texts('properties').join('\n')));
    const entries = texts('localOverride')[0] === 'true' ? [...fromFiles, ...local] : [...local, ...fromFiles];
    return note('placeholders', configurer, Object.fromEntries(entries));
  }
}

/**
 * A `<beans>` with each import replaced by the `<beans>` that it names, and each source of placeholders by their
 * values. What cannot be read is replaced by a `problem`, so that the rest is still judged.
 */
export function withImports(root: XmlElement, sources: Sources, home: ArtifactHome): XmlElement {
  return new Importer(sources, home).document(root);
}

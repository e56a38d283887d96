import type { ArtifactRef, Injected } from '../../definition/model.ts';
import { STOCK } from '../../definition/spring/stock.ts';
import { plainItem } from '../../rows/row.ts';
import type { BuiltInContext, BuiltInProcessor, BuiltInReader, BuiltInWriter } from '../built-in.ts';
import { findBuiltIn } from '../catalog.ts';
import type { ArtifactHome } from '../locator.ts';
import { type Artifact, type ArtifactRole, type Instance, inRole, instantiate } from '../loader.ts';
import { blame } from './blame.ts';
import { methodOf } from './items.ts';
import { rethrowing, whenReady } from './pending.ts';
import * as stockClasses from './stock-classes.ts';

/** Built beans by their identity. */
export type BeanCache = Map<object, Instance>;

export interface BeanSurroundings {
  home: ArtifactHome;
  caches: { job: BeanCache; step: BeanCache };
  /** A bean that outlives a step must find whichever step is running when it looks. */
  contextFor(values: Record<string, unknown>, outlivesStep: boolean): BuiltInContext;
}

/** The method that a user's bean needs when it is one of these properties of a stock bean. */
const METHODS: Record<string, string> = {
  reader: 'readItem',
  processor: 'processItem',
  writer: 'writeItems',
  'line-mapper': 'mapLine',
  'line-tokenizer': 'tokenize',
  'field-set-mapper': 'mapFieldSet',
  'line-callback': 'handleLine',
  'line-aggregator': 'aggregate',
  'field-extractor': 'extract',
  'header-callback': 'writeHeader',
  'footer-callback': 'writeFooter',
  'item-validator': 'validate',
  'job-validator': 'validate',
  'parameters-extractor': 'getJobParameters',
  classifier: 'classify',
};

/** A built-in as another bean sees it. The step opens, checkpoints and closes it, so those calls do nothing. */
async function facadeOf(ref: string, instance: object): Promise<object> {
  const call = <T>(action: () => T): unknown => rethrowing(action, (error) => blame(error, 'built-in'));
  const idle = { isBuiltIn: true, open(): void {}, update(): void {}, close(): void {} };
  switch (findBuiltIn(ref)?.role) {
    case 'reader':
      return { ...idle, readItem: () => call(() => whenReady((instance as BuiltInReader).readItem(), plainItem)) };
    case 'writer':
      return { ...idle, writeItems: (items: unknown[]) => call(() => (instance as BuiltInWriter).writeItems(items)) };
    case 'processor':
      await (instance as BuiltInProcessor).open(null);
      return {
        processItem: (item: unknown) =>
          call(() => whenReady((instance as BuiltInProcessor).processItem(item), plainItem)),
      };
    default:
      return instance;
  }
}

/** Builds beans with all that is injected into them, and shares each for as long as its scope lasts (rule G8). */
export class BeanFactory {
  private readonly facades = new Map<object, object>();

  constructor(private readonly surroundings: BeanSurroundings) {}

  async create<Users = object, BuiltIn = Users>(
    ref: ArtifactRef,
    role: ArtifactRole,
  ): Promise<Artifact<Users, BuiltIn>> {
    return inRole(await this.shared(ref, role), ref, role);
  }

  private async shared(ref: ArtifactRef, role: ArtifactRole): Promise<Instance> {
    const { identity, scope } = ref.bean!;
    const cache = scope === 'prototype' ? undefined : this.surroundings.caches[scope];
    const artifact = cache?.get(identity) ?? (await this.build(ref, role));
    cache?.set(identity, artifact);
    return artifact;
  }

  private async build(ref: ArtifactRef, role: ArtifactRole): Promise<Instance> {
    const { stock, scope, initMethod, ...bean } = ref.bean!;
    const values: Record<string, unknown> = {};
    for (const [name, injected] of Object.entries(bean.values)) {
      const kind = stock ? STOCK[stock].properties?.[name] : undefined;
      const value = await this.valueOf(
        injected,
        typeof kind === 'object' && 'role' in kind ? METHODS[kind.role] : undefined,
      );
      Object.defineProperty(values, name, {
        value: stock ? (value ?? undefined) : value,
        enumerable: true,
        writable: true,
      });
    }
    const context = this.surroundings.contextFor(values, scope !== 'step');
    if (stock && !findBuiltIn(ref.ref)) {
      const Class = Reflect.get(stockClasses, stock) as
        | (new (values: unknown, context: BuiltInContext) => object)
        | undefined;
      // A setting, such as a marshaller, is only its values.
      return { builtIn: false, instance: Class ? new Class(values, context) : { ...values, stock } };
    }
    const given = (await this.valueOf({ kind: 'list', items: bean.arguments })) as unknown[];
    const artifact = await instantiate(ref, role, this.surroundings.home, context, given);
    if (initMethod && !artifact.builtIn) await methodOf(artifact.instance as Record<string, unknown>, initMethod)();
    return artifact;
  }

  private async valueOf(injected: Injected, method?: string): Promise<unknown> {
    if (injected.kind === 'value') return injected.value;
    if (injected.kind === 'bean') return this.injectable(injected.artifact, method);
    const entries: [string, unknown][] = [];
    for (const [key, item] of Object.entries(injected.kind === 'list' ? injected.items : injected.entries)) {
      entries.push([key, await this.valueOf(item, method)]);
    }
    return injected.kind === 'list' ? entries.map(([, value]) => value) : Object.fromEntries(entries);
  }

  private async injectable(ref: ArtifactRef, method: string | undefined): Promise<object> {
    const { builtIn, instance } = await this.shared(ref, 'bean');
    if (builtIn && !this.facades.has(instance)) this.facades.set(instance, await facadeOf(ref.ref, instance));
    const injectable = this.facades.get(instance) ?? instance;
    if (method) methodOf(injectable as Record<string, unknown>, method);
    return injectable;
  }
}

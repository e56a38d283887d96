/** All that a file has at one path of elements. */
export class Element {
  readonly name: string;
  /** Its name as it was first written, with any prefix. */
  readonly tag: string;
  readonly parent: Element | null;
  readonly children = new Map<string, Element>();
  /** The children as they stand in the file, and not as they were discovered. */
  readonly order: Element[] = [];
  readonly attributes = new Set<string>();
  hasText = false;
  /** Whether one parent ever holds two of it. */
  repeats = false;
  count = 0;
  /** The parent's count when it was last seen. */
  seenIn = 0;

  constructor(name: string, tag: string, parent: Element | null) {
    this.name = name;
    this.tag = tag;
    this.parent = parent;
  }

  get structured(): boolean {
    return this.children.size > 0 || this.attributes.size > 0;
  }

  /** `orders/order`. */
  get path(): string {
    return this.parent?.parent ? `${this.parent.path}/${this.name}` : this.name;
  }

  /** Those at or under it that pass the test, but none that is inside another. */
  outermost(test: (element: Element) => boolean): Element[] {
    return test(this) ? [this] : [...this.children.values()].flatMap((child) => child.outermost(test));
  }

  all(): Element[] {
    return [this, ...[...this.children.values()].flatMap((child) => child.all())];
  }
}

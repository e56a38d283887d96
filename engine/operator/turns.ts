/** Runs tasks one after another for each key, and side by side for different keys. */
export class Turns {
  private readonly last = new Map<string, Promise<unknown>>();

  take<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const result = (this.last.get(key) ?? Promise.resolve()).then(task);
    const over = result
      .catch(() => {})
      .then(() => {
        if (this.last.get(key) === over) this.last.delete(key);
      });
    this.last.set(key, over);
    return result;
  }

  isTaken(key: string): boolean {
    return this.last.has(key);
  }
}

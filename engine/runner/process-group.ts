/** Kills a runner and every command that it started. On Windows its children die with it, through its job object. */
export function endProcessGroup(runner: number): void {
  try {
    process.kill(process.platform === 'win32' ? runner : -runner, 'SIGKILL');
  } catch {
    // Already gone.
  }
}

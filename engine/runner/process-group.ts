/** Kills a runner and every command that it started. On Windows only its own children die with it. */
export function endProcessGroup(runner: number): void {
  try {
    process.kill(process.platform === 'win32' ? runner : -runner, 'SIGKILL');
  } catch {
    // Already gone.
  }
}

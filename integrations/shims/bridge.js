// Written by `forestall install`, and removed by `forestall uninstall`. The next install undoes any change to it.
// It only forwards events to the forestall binary and applies its answers. Every rule is in the binary.

import { execFile } from 'node:child_process';

const settings = {};

/**
 * Resolves to `{ decision, reason, notice }`, any of which may be missing. If the binary fails, the call goes ahead,
 * as it does in the hosts that run hooks themselves.
 */
function tell(event, fields) {
  const [hook] = settings.hooks?.[event] ?? [];
  if (!hook) return Promise.resolve({});
  return new Promise(resolve => {
    const options = { timeout: hook.timeout * 1000, windowsHide: true };
    const child = execFile(hook.command, hook.args, options, (error, stdout) => {
      try {
        resolve(error ? { notice: `[forestall] ${error.message}` } : JSON.parse(stdout || '{}'));
      } catch {
        resolve({});
      }
    });
    child.stdin?.on('error', () => {}).end(JSON.stringify({ event, ...fields }));
  });
}

// The program that stands in for the worker while a command is recorded. It copies both directions of the pipe to files,
// and then becomes the host's own worker, so that the host's signals and its kill reach that.

export const SHIM_FILES = { requests: '.requests', events: '.events', done: '.done' }

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`

/** A worker is started with no environment, so all that the shim needs of ours is written into it. */
export function shimText(folder: string, { MONTY_BIN = '', PATH = '' }: NodeJS.ProcessEnv): string {
  return `#!/bin/sh
PATH=${quoted(`${PATH}:/usr/bin:/bin:/usr/sbin`)}
worker=${quoted(MONTY_BIN)}

# The client's own library shows which installation the host runs from.
libraries() {
  if [ -r "/proc/$PPID/maps" ]; then sed -n 's|^[^/]*\\(/.*monty[^/]*\\)$|\\1|p' "/proc/$PPID/maps"
  else lsof -Fn -p "$PPID" | sed -n 's|^n\\(/.*monty[^/]*\\)$|\\1|p'; fi
}
[ -n "$worker" ] || worker=$(libraries 2>/dev/null | while IFS= read -r library; do
  for home in "\${library%/lib*/python*}/bin" "\${library%/pydantic_monty/*}/bin" "\${library%/*}"; do
    if [ -f "$home/monty" ]; then printf %s "$home/monty"; exit; fi
  done
done)
[ -n "$worker" ] || worker=monty

at=${quoted(folder)}/$$
[ "$1" = subprocess ] && mkfifo "$at.in" "$at.out" 2>/dev/null || exec "$worker" "$@"
exec 3<&0
tee "$at${SHIM_FILES.requests}" <&3 >"$at.in" 2>/dev/null &
(tee "$at${SHIM_FILES.events}" <"$at.out"; : >"$at${SHIM_FILES.done}") 2>/dev/null 3<&- &
exec "$worker" "$@" <"$at.in" >"$at.out" 3<&-
`
}

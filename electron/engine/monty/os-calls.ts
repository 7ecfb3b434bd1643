// What the sandbox asks of the operating system, or of the host's import machinery.
import type * as wire from './generated/protocol'

type Operation = NonNullable<wire.OsCall['operation']>

/** `operation` tells which fields `args` has. For most file calls, `args` is the path. */
export type OsOperation = { [K in Operation]: { operation: K; args: NonNullable<wire.OsCall[K]> } }[Operation]

/** As Monty names each call in its errors. */
export const OS_CALL_NAMES: Record<Operation, string> = {
  exists: 'Path.exists',
  isFile: 'Path.is_file',
  isDir: 'Path.is_dir',
  isSymlink: 'Path.is_symlink',
  readText: 'Path.read_text',
  readBytes: 'Path.read_bytes',
  stat: 'Path.stat',
  iterdir: 'Path.iterdir',
  resolve: 'Path.resolve',
  absolute: 'Path.absolute',
  unlink: 'Path.unlink',
  rmdir: 'Path.rmdir',
  writeText: 'Path.write_text',
  appendText: 'Path.append_text',
  writeBytes: 'Path.write_bytes',
  appendBytes: 'Path.append_bytes',
  writeBytesAt: 'Path.write_bytes_at',
  open: 'open',
  createExclusive: 'Path.create_exclusive',
  mkdir: 'Path.mkdir',
  rename: 'Path.rename',
  scan: 'Path.scan',
  getenv: 'os.getenv',
  environ: 'os.environ',
  urandom: 'os.urandom',
  today: 'date.today',
  now: 'datetime.now',
  time: 'time.time',
  sleep: 'time.sleep',
  hostSleep: 'time.sleep',
  asyncSleep: 'asyncio.sleep',
  hostAsyncSleep: 'asyncio.sleep',
  importModule: 'import',
  importStubs: 'import_stubs',
  typeHints: 'typing.get_type_hints',
}

/** The path, variable or module that a call is about. */
export function subjectOf({ args }: OsOperation): string | null {
  if (typeof args === 'string') return args
  if ('path' in args) return String(args.path)
  return 'name' in args ? String(args.name) : null
}

// The arms of an `OsCall`. The playground serves only sleeps and imports, so of the rest it reads what a log shows.
import { type Reader, readMessage, readString } from './protobuf'

export interface OsCallBody {
  /** As Monty names the call in its errors. */
  name: string
  /** The path, variable or modules that the call is about. */
  strings: string[]
  seconds: number
}

export const SLEEP = 'time.sleep'
export const ASYNC_SLEEP = 'asyncio.sleep'
export const IMPORT = 'import'
export const IMPORT_STUBS = 'import_stubs'

/** Arms 2 to 13, whose whole payload is a path. */
const PATH_METHODS =
  'exists is_file is_dir is_symlink read_text read_bytes stat iterdir resolve absolute unlink rmdir'.split(' ')

/** Arms whose first field is a string. */
const SUBJECT_CALLS: Record<number, string> = {
  14: 'Path.write_text',
  15: 'Path.append_text',
  16: 'Path.write_bytes',
  17: 'Path.append_bytes',
  18: 'open',
  19: 'Path.mkdir',
  20: 'Path.rename',
  21: 'os.getenv',
  31: IMPORT,
  32: IMPORT_STUBS,
  33: 'Path.scan',
  34: 'typing.get_type_hints',
  35: 'Path.create_exclusive',
  36: 'Path.write_bytes_at',
}

const OTHER_CALLS: Record<number, string> = { 22: 'os.environ', 25: 'os.urandom', 29: SLEEP, 30: ASYNC_SLEEP }

export function readOsCallBody(arm: number, reader: Reader): OsCallBody {
  const method = PATH_METHODS[arm - 2]
  if (method) return { name: `Path.${method}`, strings: [readString(reader)], seconds: 0 }
  const body: OsCallBody = { name: SUBJECT_CALLS[arm] ?? OTHER_CALLS[arm] ?? `OS call ${arm}`, strings: [], seconds: 0 }
  readMessage(reader, (field) => {
    if (field !== 1) return
    if (arm in SUBJECT_CALLS) body.strings.push(readString(reader))
    else if (body.name === SLEEP || body.name === ASYNC_SLEEP) body.seconds = reader.readDouble()
  })
  return body
}

import { join } from 'node:path'

/** Where the built app is. The main process's script is in its `main` folder. */
export const BUILD_FOLDER = join(import.meta.dirname, '..')

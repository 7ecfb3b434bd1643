import { CPYTHON_SERVER_FLAG } from '@shared/channels'
import { startDesktop } from './desktop/app'
import { serveCPython } from './desktop/cpython-server'

if (process.argv.includes(CPYTHON_SERVER_FLAG)) serveCPython()
else startDesktop()

import { startDesktop } from './desktop/app'

startDesktop()

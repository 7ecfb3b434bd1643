// npm runs this before it packs the project, and when it installs it from a git URL.
import { ensureBuild } from './setup/build.mjs'
import { orExit } from './setup/index.mjs'
import { ensurePackages } from './setup/packages.mjs'

orExit(ensurePackages)
orExit(ensureBuild)

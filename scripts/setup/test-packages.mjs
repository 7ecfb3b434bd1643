// A program of its own, so that `npm test` can fetch these while it sets up the rest.
import { orExit } from './index.mjs'
import { ensureTestWheels } from './python-packages.mjs'

orExit(ensureTestWheels)

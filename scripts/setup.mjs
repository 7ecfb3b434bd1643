import { orExit, setUpWindow } from './setup/index.mjs'
import { announce } from './setup/steps.mjs'

orExit(setUpWindow)
announce('Ready')

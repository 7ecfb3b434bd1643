// What a diagram shows: frames and objects as nodes of the value graph. A part whose id is an object's is an arrow.
import type { ValueRow } from '../../inspection'
import type { ValueNode } from '../graph'

/** A frame has the type `frame`, its call as its text, and its variables as its parts. */
export interface SceneNode extends ValueNode {
  id: string
  /** Those that are not folded away. */
  parts: ValueRow[]
  /** How many more are folded away at its end. */
  omitted: number
  /** The most rows, or cells, that it has at any step. */
  room: number
  /** Set if its parts are short values that are drawn as cells in a line: the length of the longest. */
  cellChars?: number
  /** The user has unfolded it. */
  isOpened?: boolean
  /** The object that it belongs beside. Following these never leads back. */
  home?: string
}

export interface Scene {
  /** The outermost first. */
  frames: SceneNode[]
  objects: SceneNode[]
  /** The widths that would fit all of the run's frames and objects. */
  frameChars: number
  objectChars: number
}

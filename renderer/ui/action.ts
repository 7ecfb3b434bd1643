// Something that the user can do, for a menu or a button.

export interface Action {
  label: string
  run(): unknown
  /** As people write them. */
  keys?: string
}

/** A line stands between two groups. An action that does not apply is `false`. */
export type ActionGroups = (Action | false)[][]

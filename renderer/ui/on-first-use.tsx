import { type ComponentType, type ReactNode, useEffect, useState } from 'react'

/**
 * A component whose module is loaded when it is first drawn. React's own `lazy` would then hold it back for 300 ms,
 * which suits a network but not a disk.
 */
export function onFirstUse<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let loading: Promise<unknown> | undefined
  let Loaded: ComponentType<Props> | undefined
  return function OnFirstUse({ fallback, ...props }: Props & { fallback?: ReactNode }): ReactNode {
    const [outcome, setOutcome] = useState<{ error?: unknown } | null>(Loaded ? {} : null)
    loading ??= load().then((component) => {
      Loaded = component
    })
    useEffect(() => {
      if (!outcome)
        loading?.then(
          () => setOutcome({}),
          (error: unknown) => setOutcome({ error }),
        )
    }, [outcome])
    if (outcome?.error) throw outcome.error
    return Loaded ? <Loaded {...(props as Props)} /> : fallback
  }
}

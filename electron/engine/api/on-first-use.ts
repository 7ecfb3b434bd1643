/** A function whose module is loaded when it is first called, so that start-up does not pay for it. */
export function onFirstUse<Args extends unknown[], Result>(
  load: () => Promise<(...args: Args) => Result>,
): (...args: Args) => Promise<Awaited<Result>> {
  return async (...args): Promise<Awaited<Result>> => await (await load())(...args)
}

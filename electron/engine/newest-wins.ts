import pLimit from 'p-limit'

/** Runs one job at a time, and of those that wait only the newest. The others give null. */
export class NewestWins {
  private readonly oneAtATime = pLimit(1)
  private newest = 0

  run<T>(job: () => Promise<T>): Promise<T | null> {
    const ticket = ++this.newest
    return this.oneAtATime(() => (ticket === this.newest ? job() : null))
  }
}

/** Runs asynchronous jobs one after another. A job that fails does not hold up the next. */
export class Serial {
  private tail: Promise<unknown> = Promise.resolve()
  private waiting = 0

  get isIdle(): boolean {
    return this.waiting === 0
  }

  run<T>(job: () => Promise<T>): Promise<T> {
    this.waiting++
    const result = this.tail.then(job).finally(() => this.waiting--)
    this.tail = result.catch(() => {})
    return result
  }
}

/** Runs one job at a time, and of those that wait only the newest. The others give null. */
export class NewestWins {
  private readonly serial = new Serial()
  private newest = 0

  run<T>(job: () => Promise<T>): Promise<T | null> {
    const ticket = ++this.newest
    return this.serial.run(async () => (ticket === this.newest ? job() : null))
  }
}

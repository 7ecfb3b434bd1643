import { readFileSync } from 'node:fs'

/** The memory that a process holds. */
export async function residentBytesOf(pid: number): Promise<number> {
  // pidusage starts two shells before its first answer, and the first snippet would wait for them.
  if (process.platform === 'linux')
    return Number(/^VmRSS:\s*(\d+) kB/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) * 1024
  return (await (await import('pidusage')).default(pid, { maxage: 1_000 })).memory
}

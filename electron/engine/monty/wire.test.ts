import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { folderWith } from '../../cli/testing/cli'
import { bundledBinary } from '../locations'
import { decodeEvent } from './events'
import { FrameSplitter } from './frames'
import { ValueTooLarge } from './read-values'
import { encodeRequest } from './requests'
import { WireError } from './wire'
import { Worker } from './worker'

async function realFrames() {
  const frames = []
  const splitter = new FrameSplitter((frame) => frames.push(frame))
  const worker = spawn(bundledBinary('monty'), ['subprocess'])
  worker.stdout.on('data', (chunk) => splitter.push(chunk))
  worker.stdin.write(encodeRequest({ kind: 'configure', protocol: 9 }))
  for (const code of ["print('é')\n{'a': [1, 2.5, (b'x', None)], 10**30: {1}}", '[][0]', "host(1, k='v')"])
    worker.stdin.write(encodeRequest({ kind: 'feed', code }))
  worker.stdin.end()
  await once(worker, 'close')
  return frames
}

function readWhole(frame) {
  const event = decodeEvent(frame)
  event.read?.()
  return event.kind
}

test('a damaged frame is read, or refused as malformed', async () => {
  const frames = await realFrames()
  expect(frames.map(readWhole)).toEqual(['ok', 'print', 'complete', 'error', 'call'])
  fc.assert(
    fc.property(
      fc.constantFrom(...frames),
      fc.nat(),
      fc.nat(3),
      fc.uint8Array({ maxLength: 6 }),
      (frame, at, cut, junk) => {
        const start = at % frame.length
        try {
          readWhole(Buffer.concat([frame.subarray(0, start), junk, frame.subarray(start + cut)]))
        } catch (error) {
          if (!(error instanceof WireError || error instanceof ValueTooLarge)) throw error
        }
      },
    ),
    { seed: 1, numRuns: 20_000 },
  )
})

test('frames come out the same however the stream is cut', () => {
  fc.assert(
    fc.property(fc.array(fc.uint8Array()), fc.integer({ min: 1, max: 9 }), (frames, size) => {
      const stream = Buffer.concat(frames.flatMap((frame) => [Buffer.from(Uint32Array.of(frame.length).buffer), frame]))
      const read = []
      const splitter = new FrameSplitter((frame) => read.push(Uint8Array.from(frame)))
      for (let at = 0; at < stream.length; at += size) splitter.push(stream.subarray(at, at + size))
      expect(read).toEqual(frames)
    }),
    { seed: 1 },
  )
})

test('a worker that talks nonsense is ended, with the reason', async () => {
  const path = `${folderWith({ monty: '#!/bin/sh\necho nonsense\nread line\n' })}/monty`
  chmodSync(path, 0o755)
  expect(await new Worker(path).send({ kind: 'reset' })).toMatchObject({
    kind: 'died',
    detail: expect.stringContaining('malformed'),
  })
})

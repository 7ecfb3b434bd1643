import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync } from 'node:fs'
import fc from 'fast-check'
import { PbfWriter } from 'pbf'
import { expect, test } from 'vitest'
import { folderWith } from '../../cli/testing/cli'
import { bundledBinary } from '../locations'
import { decodeEvent } from './events'
import { FrameSplitter } from './frames'
import { readEvent, readRequest, writeEvent, writeRequest } from './generated/protocol'
import { readValues, ValueTooLarge } from './read-values'
import { encodeRequest } from './requests'
import { decode, encode, WireError } from './wire'
import { Worker } from './worker'

const frameOf = (request) => Buffer.concat(encodeRequest(request))

async function realFrames(
  snippets = ["print('é')\n{'a': [1, 2.5, (b'x', None)], 10**30: {1}}", '[][0]', "host(1, k='v')"],
) {
  const frames = []
  const splitter = new FrameSplitter((frame) => frames.push(frame))
  const worker = spawn(bundledBinary('monty'), ['subprocess'])
  worker.stdout.on('data', (chunk) => splitter.push(chunk))
  worker.stdin.write(frameOf({ kind: 'configure', protocol: 9 }))
  for (const code of snippets) worker.stdin.write(frameOf({ kind: 'feed', code }))
  worker.stdin.end()
  await once(worker, 'close')
  return frames
}

function readWhole(frame) {
  const event = decodeEvent(frame)
  event.read?.()
  return event.kind
}

test("what a real worker sends is written again to the same message, with an OS call's fields", async () => {
  const calls = {
    "Path('/a').exists()": { exists: '/a' },
    "Path('/a').read_bytes()": { readBytes: '/a' },
    "Path('/a').write_text('é')": { writeText: { path: '/a', text: 'é' } },
    "Path('/a').write_bytes(b'x')": { writeBytes: { path: '/a', data: Buffer.from('x') } },
    "Path('/a').mkdir(parents=True)": { mkdir: { path: '/a', parents: true, existOk: false } },
    "Path('/a').rename('/b')": { rename: { path: '/a', target: '/b' } },
    "open('/a', 'ab')": { open: { path: '/a', mode: 'ab' } },
    "list(Path('/a').glob('*.py'))": { scan: { path: '/a', pattern: ['*.py'] } },
    "os.getenv('HOME')": { getenv: { name: 'HOME' } },
    'os.urandom(3)': { urandom: { size: 3 } },
    'import other': { importModule: { name: 'other' } },
  }
  for (const [code, fields] of Object.entries(calls)) {
    const [, frame] = await realFrames([`import os\nfrom pathlib import Path\n${code}`])
    const event = decode(readEvent, frame)
    expect(event.os).toMatchObject(fields)
    const again = decode(readEvent, Buffer.concat(encode(writeEvent, { os: event.os })))
    expect(again.os).toMatchObject(fields)
  }
})

test('a request is read back as it was written', () => {
  const frame = frameOf({ kind: 'feed', code: 'é', inputs: { n: 2n ** 63n - 1n }, skipTypeCheck: true })
  const { feed } = decode(readRequest, frame.subarray(4))
  expect(feed).toMatchObject({ code: 'é', skipTypeCheck: true, inputs: [{ name: 'n' }] })
  expect(readValues(feed.values)(feed.inputs[0].value)).toBe(2n ** 63n - 1n)
})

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

test('a request in pieces has the bytes that pbf writes, whatever the lengths in it', () => {
  const nearALimit = fc.tuple(fc.constantFrom(12, 2 ** 7, 2 ** 14, 2 ** 16, 2 ** 21), fc.nat(24))
  const text = nearALimit.map(([limit, step]) => 'ab'.repeat(limit).slice(0, limit + step - 12))
  const isAlike = (code, names, cwd) => {
    const request = { feed: { code, inputs: names.map((name) => ({ name, value: 1 })), cwd } }
    const writer = new PbfWriter()
    writeRequest(request, writer)
    return Buffer.concat(encode(writeRequest, request)).equals(writer.finish())
  }
  fc.assert(fc.property(text, fc.array(text, { maxLength: 3 }), text, isAlike), { seed: 1, numRuns: 40 })
  const state = new Uint8Array(1e6)
  expect(encodeRequest({ kind: 'load', state }).includes(state)).toBe(true)
})

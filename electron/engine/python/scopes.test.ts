import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadPyodide } from 'pyodide'
import { beforeAll, expect, test } from 'vitest'
import { readCase } from '../testing/sessions'
import { findChance, NO_CHANCE_NAMES } from './chance'
import { Outline } from './outline'
import { bindingsReaching } from './reaching'
import { scopesOf } from './scopes'
import { SessionNames } from './session-names'
import { loadParser, parse } from './syntax'

beforeAll(loadParser)

/** In the form that symbols.py gives: for each function, class and the module, its locals, free names and globals. */
function symbolsOf(source) {
  const scopes = scopesOf(parse(source).root)
  const ownerOf = (scope) => (['comprehension', 'type parameters'].includes(scope.kind) ? ownerOf(scope.parent) : scope)
  const rows = new Map(scopes.all.map((scope) => [scope, new Set()]))
  for (const { name, scope, bindings, reads } of scopes.all.flatMap(({ variables }) => [...variables.values()]))
    for (const node of [...bindings.map((each) => each.node), ...reads]) {
      const user = ownerOf(scopes.scopeOf(node))
      const isOwn = ownerOf(scope) === user || (user.kind === 'class' && user.variables.has(name))
      const kind = user.kind === 'module' || isOwn ? 'own' : scope.kind === 'module' ? 'global' : 'free'
      const isHidden = scope.kind === 'type parameters' || name === '__class__'
      if (!isHidden && !(scope.kind === 'comprehension' && isOwn)) rows.get(user).add(`${name} ${kind}`)
    }
  return scopes.all
    .filter((scope) => ownerOf(scope) === scope)
    .map((scope) => [scope.node.get('name')?.text ?? scope.node.type, ...[...rows.get(scope)].sort()].join(', '))
    .sort()
}

test("each name has the scope that CPython's symtable gives it, in our programs and in its own library", async () => {
  const pyodide = await loadPyodide()
  pyodide.runPython(readFileSync(join(import.meta.dirname, 'testing/symbols.py'), 'utf8'))
  const programs = [
    ...readdirSync(join(import.meta.dirname, '../testing/cases'))
      .filter((name) => name.endsWith('.py'))
      .flatMap((name) => readCase(name).split(/^# %% .*/m)),
    ...JSON.parse(readCase('probes.json')).map(({ code }) => code),
    ...JSON.parse(pyodide.runPython('library_sources()')),
  ]
  expect(programs.length).toBeGreaterThan(200)
  for (const source of programs)
    expect.soft(symbolsOf(source), source.slice(0, 200)).toEqual(JSON.parse(pyodide.globals.get('symbols_of')(source)))
})

/** The lines of the bindings that reach the name in the last `see(…)`, and `?` if it may be unbound. */
test.for([
  ['x = 1\nx = 2\nsee(x)', '2'],
  ['x = 1\nif a:\n    x = 2\nsee(x)\nx = 3', '1 3'],
  ['x = 1\nwhile a:\n    see(x)\n    x = 2', '1 4'],
  ['while a:\n    x = 1\n    see(x)\n    x = 2', '2'],
  ['for x in a:\n    pass\nsee(x)', '1 ?'],
  ['x = see(x)', '?'],
  ['x = 1\ntry:\n    x = f()\nfinally:\n    see(x)', '1 3'],
  ['x = 1\ndef f():\n    see(x)\nx = 2', '1 4'],
  ['x = 1\ng = (see(x) for _ in a)\nx = 2', '1 3'],
  ['def f():\n    global x\n    x = 1\nx = 2\nf()\nsee(x)', '3 4'],
  ['x = 1\na and (x := 2)\nsee(x)', '1 2'],
  ['x = 1\nclass C:\n    x = see(x)', '1'],
  ['x = 1\n[x for x in see(x)]', '1'],
  ['x = 1\ndef f(x=see(x)): pass', '1'],
  ['x = 1\n[(see(x), x := n) for n in a]', '1 2'],
])('the bindings that reach a read: %j', ([source, expected]) => {
  const outline = new Outline(source)
  const read = outline.callsTo('see').at(-1).get('arguments').children[0]
  const { bindings, mayBeUnbound } = bindingsReaching(read, outline.scopes)
  const lines = bindings.map(({ node }) => outline.rangeOf(node).line)
  expect([...lines, ...(mayBeUnbound ? ['?'] : [])].join(' ')).toBe(expected)
})

test('a variable has every use that a rename must change, and no namesake', () => {
  const source = `class Box: pass\ndef f(a: 'list[Box]', b: Literal['Box']) -> Box:\n    global Box\n    g(Box=Box).Box\ndef h(Box): Box`
  const outline = new Outline(source)
  const { uses, isRebound } = outline.variableOf('Box')
  const places = uses.map((node) => outline.rangeOf(node)).map(({ line, column }) => `${line}:${column}`)
  expect([places, isRebound]).toEqual([['1:7', '2:11', '2:45', '3:12', '4:11'], false])
})

test("a session's snippets share their globals", () => {
  const snippets = ['import re as r\nsum = 0', 'def f(sum, item):\n    global n\n    n = r', "exec('z = 1')\nf(sum)"]
  const names = snippets.reduce((before, source) => before.after(source), SessionNames.NONE).after('', ['given'])
  const outline = new Outline('def g(len, item2):\n    return len, r.sub, sum, min', names)
  expect(outline.of('expression_list')[0].children.map((node) => outline.dotted(node))).toEqual([
    null,
    're.sub',
    null,
    'min',
  ])
  expect(['n', 'z', 'given', 'item'].map((name) => names.meaningOf(name))).toEqual(['bound', 'bound', 'bound', null])
  expect(['f', 'len', 'item'].map((name) => outline.freeName(name))).toEqual(['f2', 'len2', 'item'])
  expect(names.variablesNamed('sum').map(({ snippet, variable }) => [snippet, variable.reads.length])).toEqual([
    [0, 0],
    [2, 1],
  ])
})

test.for([
  ['from time import time\ndef f(time):\n    return time()\nf(int)', []],
  ['def f():\n    from time import time\n    return time()\ndef time(): pass\ntime()', []],
  ['def f():\n    import time as t\n    now = t.time\n    return now()\nf()', [5]],
  ['from time import time\n[time for time in [1]]\ntime()', [3]],
])('a clock is told from its namesakes: %j', ([source, lines]) => {
  expect(findChance(source, NO_CHANCE_NAMES).readings.map(({ line }) => line)).toEqual(lines)
})

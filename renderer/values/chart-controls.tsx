// A chart's choices, which read as a sentence: "Bars: sum of total by month, split by region".
import { AGGREGATES, type ChartChoice, MAX_GROUPS, PERIODS } from '@shared/values/charts/chart'
import { planOf } from '@shared/values/charts/plan'
import type { Table } from '@shared/values/table'
import { unkeyed } from '../ui/text'

interface ChartControlsProps {
  table: Table
  choice: ChartChoice
  onChoice(choice: ChartChoice): void
}

/** What it is called, whether it is the one that is drawn, and what choosing it changes. */
type Option = [label: string, isChosen: boolean, change: ChartChoice]

const KIND_NAMES = { bar: 'Bars', line: 'Line', scatter: 'Scatter', histogram: 'Histogram' }

export function ChartControls({ table, choice, onChoice }: ChartControlsProps) {
  const { kind, x, y, period, aggregate, group, options } = planOf(table, choice)
  const combines = (some: typeof kind) => some === 'bar' || some === 'line'
  const namesOf = (columns: typeof y) => columns.map(({ name }) => name)
  // An axis that the user has picked stays where the new kind has the same use for it.
  const axesFor = (other: typeof kind): ChartChoice =>
    other === 'histogram'
      ? { x: y[0]?.name }
      : combines(other) && combines(kind)
        ? { x: x?.name ?? null }
        : { x: undefined }
  const kinds = options.kinds.map((each): Option => [KIND_NAMES[each], each === kind, { kind: each, ...axesFor(each) }])
  const aggregates = AGGREGATES.filter((each) => each === 'count' || options.y.length > 0).map(
    (each): Option => [each, each === aggregate, { aggregate: each }],
  )
  const several = y.length > 1 ? y : options.y.slice(0, MAX_GROUPS)
  const ys = [
    ...options.y.map((column): Option => [column.name, y.length === 1 && y[0] === column, { y: [column.name] }]),
    ...(several.length > 1
      ? [[namesOf(several).join(', '), y.length > 1, { y: namesOf(several) }] satisfies Option]
      : []),
  ]
  const xs = options.x.flatMap((column) =>
    [null, ...(column?.kind === 'date' && combines(kind) ? PERIODS : [])].map((each): Option => {
      const name = column?.name ?? 'index'
      return [
        each ? `${name}, by ${each}` : name,
        column === x && each === period,
        { x: column?.name ?? null, period: each },
      ]
    }),
  )
  const groups = [null, ...options.group].map(
    (column): Option => [column?.name ?? 'nothing', column === group, { group: column?.name ?? null }],
  )
  // A dict has one value for each key, and a list one for each index, so there is nothing to combine.
  const hasOneRowEach =
    (!x || (table.origin !== undefined && x === options.x[0] && options.group.length === 0)) && !period
  const showsAggregate = combines(kind) && (!hasOneRowEach || aggregate === 'count')
  const showsY = kind === 'scatter' || (combines(kind) && aggregate !== 'count')
  // The kind is kept with every change, so that picking an axis never changes it.
  const choose = (change: ChartChoice) => onChoice({ ...choice, kind, ...change })
  return (
    <>
      <Choice label="Kind of chart" options={kinds} onChoose={choose} />
      {showsAggregate && <Choice label="How rows are combined" options={aggregates} onChoose={choose} />}
      {showsY && <Choice before={showsAggregate && 'of'} label="Y axis" options={ys} onChoose={choose} />}
      <Choice before={kind === 'histogram' ? 'of' : 'by'} label="X axis" options={xs} onChoose={choose} />
      {groups.length > 1 && <Choice before="grouped by" label="Grouping" options={groups} onChoose={choose} />}
    </>
  )
}

interface ChoiceProps {
  before?: string | false
  label: string
  options: Option[]
  onChoose(change: ChartChoice): void
}

function Choice({ before, label, options, onChoose }: ChoiceProps) {
  return (
    <span className="chart-choice">
      {before && <span className="muted">{before}</span>}
      {options.length === 1 ? (
        options[0]?.[0]
      ) : (
        <select
          aria-label={label}
          value={options.findIndex(([, isChosen]) => isChosen)}
          onChange={({ target }) => onChoose(options[target.selectedIndex]?.[2] ?? {})}
        >
          {unkeyed(options, ([name], at) => (
            <option value={at}>{name}</option>
          ))}
        </select>
      )}
    </span>
  )
}

// Saves an SVG of the window's as a file that looks the same anywhere.
import { messageOf } from '@shared/text'
import { ask } from '../state/bridge'
import { toast } from '../state/store'
import type { Action } from './action'

const INHERITED_STYLES =
  'color dominant-baseline fill fill-opacity stroke stroke-width stroke-dasharray font-family font-size font-style font-weight white-space'.split(
    ' ',
  )
const MARGIN = 12
const PNG_SCALE = 2
/** A larger canvas may fail to be made. */
const MAX_PNG_SIDE = 8_000
/** XML has no way to hold these. */
const NOT_IN_XML = /[^\P{Cc}\t\n\r]|[\ufffe\uffff]/gu

export function savePictureActions(name: 'chart' | 'diagram', find: () => SVGSVGElement | null | undefined): Action[] {
  const save = async (format: 'svg' | 'png') => {
    const svg = find()
    if (!svg) return
    try {
      const picture = standingAlone(svg)
      const bytes = format === 'svg' ? new TextEncoder().encode(picture) : await asPng(picture)
      if (await ask('savePicture', { name, format, bytes })) toast('Saved')
    } catch (error) {
      toast(`The picture was not saved. ${messageOf(error)}`, 'problem')
    }
  }
  return [
    { label: 'Save as SVG…', run: () => save('svg') },
    { label: 'Save as PNG…', run: () => save('png') },
  ]
}

/** With the theme's colours and its background written into it. */
function standingAlone(svg: SVGSVGElement): string {
  const copy = svg.cloneNode(true) as SVGSVGElement
  copyStyles(svg, copy, [])
  for (const tooltip of copy.querySelectorAll('[aria-label="tip"]')) tooltip.remove()
  const [width, height] = [svg.width.baseVal.value + 2 * MARGIN, svg.height.baseVal.value + 2 * MARGIN]
  const background = document.createElementNS(svg.namespaceURI, 'rect')
  const fill = getComputedStyle(document.body).backgroundColor
  setAttributes(background, { x: -MARGIN, y: -MARGIN, width, height, fill })
  setAttributes(copy, { width, height, viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}` })
  copy.prepend(background)
  return new XMLSerializer().serializeToString(copy).replace(NOT_IN_XML, '\ufffd').toWellFormed()
}

function copyStyles(from: Element, to: SVGElement, inherited: string[]): void {
  const computed = getComputedStyle(from)
  const values = INHERITED_STYLES.map((property) => computed.getPropertyValue(property))
  for (const [at, property] of INHERITED_STYLES.entries())
    if (values[at] !== inherited[at]) to.style.setProperty(property, values[at] ?? '')
  for (const [at, child] of [...from.children].entries()) copyStyles(child, to.children[at] as SVGElement, values)
}

function setAttributes(element: Element, attributes: Record<string, string | number>): void {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value))
}

async function asPng(svg: string): Promise<Uint8Array<ArrayBuffer>> {
  const image = new Image()
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`
  await image.decode()
  const scale = Math.min(PNG_SCALE, MAX_PNG_SIDE / Math.max(image.width, image.height))
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale)
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height)
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())
}

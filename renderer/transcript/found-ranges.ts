const MAX_RANGES = 1_000

export function patternOf(query: string, flags: string): RegExp {
  return new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), flags)
}

/** Where the query is in the text that is drawn. A match may span several coloured pieces. */
export function foundRanges(root: Element, query: string): StaticRange[] {
  const pieces: { node: Node; start: number }[] = []
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
  let text = ''
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    pieces.push({ node, start: text.length })
    text += node.nodeValue
  }
  return [...text.matchAll(patternOf(query, 'gi'))].slice(0, MAX_RANGES).flatMap(({ index, 0: { length } }) => {
    const [first, last] = [index, index + length - 1].map((offset) => pieces.findLast(({ start }) => start <= offset))
    if (!first || !last) return []
    return new StaticRange({
      startContainer: first.node,
      startOffset: index - first.start,
      endContainer: last.node,
      endOffset: index + length - last.start,
    })
  })
}

import { ChevronRight, Copy, type LucideIcon } from 'lucide-react'
import { ToggleGroup } from 'radix-ui'
import { type ComponentProps, type ReactNode, useState } from 'react'

import { copyText } from '../state/bridge'

export function Button({ isPrimary, ...rest }: ComponentProps<'button'> & { isPrimary?: boolean }) {
  return <button type="button" className={isPrimary ? 'button primary' : 'button'} {...rest} />
}

export function IconButton({
  icon: Icon,
  label,
  ...rest
}: ComponentProps<'button'> & { icon: LucideIcon; label: string }) {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  )
}

/** Shows while the pointer or the focus is in its `.copyable` parent. */
export function CopyButton({ label, text }: { label: string; text: string }) {
  return <IconButton icon={Copy} className="icon-button copy" label={label} onClick={() => copyText(text)} />
}

export function Link(props: ComponentProps<'button'>) {
  return <button type="button" className="link" {...props} />
}

export function Toggle({ isOpen, children, ...rest }: ComponentProps<'button'> & { isOpen: boolean }) {
  return (
    <button type="button" className="disclosure" aria-expanded={isOpen} {...rest}>
      <ChevronRight className="chevron" />
      {children}
    </button>
  )
}

export function Disclosure({
  label,
  startsOpen = false,
  children,
}: {
  label: ReactNode
  startsOpen?: boolean
  children: ReactNode
}) {
  const [choice, setChoice] = useState<boolean | null>(null)
  const isOpen = choice ?? startsOpen
  return (
    <>
      <Toggle isOpen={isOpen} onClick={() => setChoice(!isOpen)}>
        {label}
      </Toggle>
      {isOpen && children}
    </>
  )
}

interface SegmentedProps<T> {
  label: string
  value: T
  options: readonly T[]
  onChange(value: T): void
}

export function Segmented<T extends string>({ label, value, options, onChange }: SegmentedProps<T>) {
  return (
    <ToggleGroup.Root
      type="single"
      className="segmented"
      aria-label={label}
      value={value}
      onValueChange={(chosen) => chosen && onChange(chosen as T)}
    >
      {options.map((option) => (
        <ToggleGroup.Item key={option} value={option}>
          {option.charAt(0).toUpperCase() + option.slice(1)}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  )
}

import { Checkbox, NativeSelect, SimpleGrid, Textarea, TextInput, type TextInputProps } from "@mantine/core"
import { useSetState } from "@mantine/hooks"
import { type ReactNode, useState } from "react"
import { words } from "../format.ts"

export interface FieldProps<Value> {
  readonly label: string
  readonly description?: string | undefined
  readonly required?: boolean
  readonly disabled?: boolean
  readonly value: Value
  readonly onChange: (value: Value) => void
}

type Bind<Values> = <Name extends keyof Values>(name: Name) => Pick<FieldProps<Values[Name]>, "value" | "onChange">

/** A form's values, the props that tie a field to one of them, a way to change several at once, and its first values. */
export const useFields = <Values extends object>(
  initial: Values,
): readonly [Values, Bind<Values>, (change: Partial<Values>) => void, Values] => {
  const [start] = useState(initial)
  const [values, set] = useSetState(initial)
  const field: Bind<Values> = (name) => ({
    value: values[name],
    onChange: (value) => set((before) => ({ ...before, [name]: value })),
  })
  return [values, field, set, start]
}

/** With descriptions below, the inputs of a row line up. */
export const fieldOrder: NonNullable<TextInputProps["inputWrapperOrder"]> = ["label", "input", "description", "error"]

export const FieldRow = ({ children }: { readonly children: ReactNode }): ReactNode => (
  <SimpleGrid type="container" cols={{ base: 1, "420px": [children].flat().filter(Boolean).length }} spacing="sm">
    {children}
  </SimpleGrid>
)

type TextProps = FieldProps<string> &
  Pick<TextInputProps, "autoFocus" | "type" | "placeholder" | "maxLength" | "minLength" | "autoComplete" | "inputMode">

export const TextField = ({ onChange, ...props }: TextProps): ReactNode => (
  <TextInput
    // A dialog gives the focus to the first that has this.
    data-autofocus
    autoComplete="off"
    autoCapitalize="none"
    spellCheck={false}
    inputWrapperOrder={fieldOrder}
    {...props}
    onChange={({ target }) => onChange(target.value)}
  />
)

export const NoteField = ({ onChange, ...props }: FieldProps<string>): ReactNode => (
  <Textarea
    data-autofocus
    rows={3}
    inputWrapperOrder={fieldOrder}
    {...props}
    onChange={({ target }) => onChange(target.value)}
  />
)

type NumberProps = FieldProps<number> & Pick<TextInputProps, "min" | "max" | "step">

/** NaN stands for a blank. The browser keeps the text, so that "0." can be typed on the way to "0.5". */
export const NumberField = ({ value, onChange, ...props }: NumberProps): ReactNode => (
  <TextInput
    data-autofocus
    type="number"
    inputWrapperOrder={fieldOrder}
    {...props}
    defaultValue={Number.isNaN(value) ? "" : value}
    onChange={({ target }) => onChange(target.valueAsNumber)}
  />
)

export const CheckField = ({ value, onChange, ...props }: FieldProps<boolean>): ReactNode => (
  <Checkbox {...props} checked={value} onChange={({ target }) => onChange(target.checked)} />
)

/** Pairs of a value and its label. */
export type Options<Value> = ReadonlyArray<readonly [Value, string]>

export const optionsOf = <const Value extends string>(...values: ReadonlyArray<Value>): Options<Value> =>
  values.map((value) => [value, words(value)])

type ChoiceProps<Value> = FieldProps<Value> & { readonly options: Options<NoInfer<Value>> }

export const Choice = <Value,>({ options, value, onChange, ...props }: ChoiceProps<Value>): ReactNode => (
  <NativeSelect
    inputWrapperOrder={fieldOrder}
    {...props}
    data={options.map(([, label], index) => ({ value: String(index), label }))}
    value={options.findIndex(([candidate]) => candidate === value)}
    onChange={({ target }) => {
      const picked = options[target.selectedIndex]
      if (picked !== undefined) onChange(picked[0])
    }}
  />
)

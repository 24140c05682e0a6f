import "./choice-card.css"
import type { KeyScope } from "@glacis/domain/kernel/access/key-scopes"
import { Group, Radio, SimpleGrid, Text } from "@mantine/core"
import { Lock } from "lucide-react"
import { type ReactNode, useId } from "react"
import type { InputOf, ReplyOf } from "../../api/operations.ts"
import { day } from "../../design/format.ts"
import { Choice, FieldRow, NumberField, type Options, TextField, useFields } from "../../design/forms/fields.tsx"
import { Form } from "../../design/forms/form.tsx"
import { Copyable, ShownOnce } from "../../design/forms/secret.tsx"
import { type Category, categories, categoryOf } from "./categories.ts"

const Card = ({ category, disabled }: { readonly category: Category; readonly disabled: boolean }): ReactNode => {
  const { title, purpose, needs, icon: Icon } = category
  const id = useId()
  return (
    <Radio.Card
      value={title}
      disabled={disabled}
      aria-label={title}
      aria-describedby={id}
      p="sm"
      className="choice-card"
    >
      <Group gap="xs" wrap="nowrap" component="span">
        {disabled ? <Lock size={16} /> : <Icon size={16} />}
        <Text span size="sm" fw={600}>
          {title}
        </Text>
      </Group>
      <Text span id={id} display="block" size="xs" c="dimmed" mt={4}>
        {disabled ? needs : purpose}
      </Text>
    </Radio.Card>
  )
}

const Minted = ({ minted: { key, expires_at } }: { readonly minted: ReplyOf<"mintKey"> }): ReactNode => (
  <>
    <ShownOnce />
    <Copyable label="Key">{key}</Copyable>
    <Text size="sm">Send it in the header X-API-Key, or set GLACIS_API_KEY. It works until {day(expires_at)}.</Text>
  </>
)

interface Props {
  readonly allowed: ReadonlyArray<KeyScope>
  /** The owner is of the registered tier. */
  readonly issuedOnce: boolean
  readonly mint: (request: InputOf<"mintKey">) => Promise<ReplyOf<"mintKey">>
}

export const MintForm = ({ allowed, issuedOnce, mint }: Props): ReactNode => {
  const openIn = (category: Category | undefined): Options<KeyScope> =>
    category?.scopes.filter(([scope]) => allowed.includes(scope)) ?? []
  const [{ scope, ...request }, field, set] = useFields({
    name: "",
    scope: categories.flatMap(openIn)[0]?.[0],
    expires_days: 90,
  })
  const category = categoryOf(scope)
  const fixed = issuedOnce && scope !== "api_global_intel"
  return (
    <Form
      submit="Generate the key"
      disabled={scope === undefined}
      run={() => mint({ ...request, scope: scope ?? "api_basic" })}
      result={(minted) => <Minted minted={minted} />}
    >
      <Radio.Group
        label="Category"
        value={category?.title ?? null}
        onChange={(picked) => set({ scope: openIn(categories.find(({ title }) => title === picked))[0]?.[0] })}
      >
        <SimpleGrid type="container" minColWidth={178} spacing="xs" mt={4}>
          {categories.map((each) => (
            <Card key={each.title} category={each} disabled={openIn(each).length === 0} />
          ))}
        </SimpleGrid>
      </Radio.Group>
      <FieldRow>
        <TextField label="Name" required placeholder="Where it will be used" {...field("name")} />
        {openIn(category).length > 1 && (
          <Choice
            label="Level"
            description="Sets its rate limit and the fields that it sees."
            options={openIn(category)}
            {...field("scope")}
          />
        )}
        <NumberField
          key={String(fixed)}
          label="Expires in days"
          description={fixed ? "The registered tier gets one key, once, for 30 days." : "From 30 to 365."}
          required
          min={30}
          max={365}
          disabled={fixed}
          value={fixed ? 30 : request.expires_days}
          onChange={(expires_days) => set({ expires_days })}
        />
      </FieldRow>
    </Form>
  )
}

import type { Tier } from "@glacis/domain/kernel/shaping/tier"
import { Group, Text } from "@mantine/core"
import { Lock } from "lucide-react"
import type { ReactNode } from "react"
import { useSession } from "./session.ts"

const ranks: Readonly<Record<Tier, number>> = { free: 1, registered: 2, pro: 3, enterprise: 4 }

/** Names what a higher tier sees here. It shows nothing to those who have the tier, since a flag may hide a field too. */
export const TierHint = ({ tier, children }: { readonly tier: Tier; readonly children: string }): ReactNode => {
  const { user } = useSession()
  if (user !== undefined && ranks[user.tier] >= ranks[tier]) return null
  return (
    <Group gap={6} c="dimmed" wrap="nowrap" mt="xs">
      <Lock size={13} />
      <Text size="xs">
        {children}: {user === undefined ? "sign in with" : "shown from"} the {tier} tier.
      </Text>
    </Group>
  )
}

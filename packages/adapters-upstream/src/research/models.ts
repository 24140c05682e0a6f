import { BadUpstream } from "@glacis/domain/kernel/errors"
import type { Vendor } from "@glacis/domain/research/key-broker"
import { Models } from "@glacis/domain/research/opinions"
import { Effect, Layer, Redacted, Schema } from "effect"
import { Web } from "../web/web.ts"
import { jsonService } from "./json-service.ts"

export type ModelSettings = ReadonlyMap<
  Vendor,
  { readonly url: string | undefined; readonly model: string | undefined }
>

interface ModelQuery {
  readonly model: string
  readonly key: string
  readonly instructions: string
  readonly data: string
}

interface VendorApi {
  readonly url: string
  readonly model: string
  /** The instructions go in the vendor's system channel, apart from the package's text. */
  readonly request: (query: ModelQuery) => {
    readonly path: string
    readonly headers: Readonly<Record<string, string>>
    readonly body: object
  }
  readonly textOf: (answer: unknown) => string | undefined
}

const Parts = Schema.Array(Schema.Struct({ text: Schema.optional(Schema.String) }))
const joined = (parts: typeof Parts.Type | undefined): string | undefined =>
  parts?.map(({ text }) => text ?? "").join("")

const isMessage = Schema.is(Schema.Struct({ content: Parts }))
const isCompletion = Schema.is(
  Schema.Struct({ choices: Schema.Array(Schema.Struct({ message: Schema.Struct({ content: Schema.String }) })) }),
)
const isGeneration = Schema.is(
  Schema.Struct({ candidates: Schema.Array(Schema.Struct({ content: Schema.Struct({ parts: Parts }) })) }),
)

const apis: Readonly<Record<Vendor, VendorApi>> = {
  anthropic: {
    url: "https://api.anthropic.com",
    model: "claude-sonnet-5-5",
    request: ({ model, key, instructions, data }) => ({
      path: "/v1/messages",
      headers: { "x-api-key": key, "anthropic-version": "2023-06-01" },
      // The model's thinking counts towards the limit.
      body: { model, max_tokens: 8192, system: instructions, messages: [{ role: "user", content: data }] },
    }),
    textOf: (answer) => (isMessage(answer) ? joined(answer.content) : undefined),
  },
  openai: {
    url: "https://api.openai.com",
    model: "gpt-6.1-terra",
    request: ({ model, key, instructions, data }) => ({
      path: "/v1/chat/completions",
      headers: { authorization: `Bearer ${key}` },
      body: {
        model,
        response_format: { type: "json_object" },
        messages: [
          { role: "system", content: instructions },
          { role: "user", content: data },
        ],
      },
    }),
    textOf: (answer) => (isCompletion(answer) ? answer.choices[0]?.message.content : undefined),
  },
  google: {
    url: "https://generativelanguage.googleapis.com",
    model: "gemini-3.8-flash",
    request: ({ model, key, instructions, data }) => ({
      path: `/v1beta/models/${encodeURIComponent(model)}:generateContent`,
      headers: { "x-goog-api-key": key },
      body: {
        systemInstruction: { parts: [{ text: instructions }] },
        contents: [{ role: "user", parts: [{ text: data }] }],
        generationConfig: { responseMimeType: "application/json" },
      },
    }),
    textOf: (answer) => (isGeneration(answer) ? joined(answer.candidates[0]?.content.parts) : undefined),
  },
}

const refusalsFor = (model: string): Readonly<Record<number, string>> => ({
  // Google answers so to a wrong key, and Anthropic to an account without credit.
  400: `refused the request: check the key, its credit and the model ${model}`,
  401: "rejected the key",
  402: "wants the account's bill paid",
  403: `does not let the key use the model ${model}`,
  404: `does not know the model ${model}`,
  429: "says that the key is over its rate limit or quota",
})

export const modelsLayer = (settings: ModelSettings) =>
  Layer.effect(
    Models,
    Effect.map(Web, (web) =>
      Models.of({
        ask: Effect.fnUntraced(function* ({ vendor, secret, model: named }, instructions, data) {
          const api = apis[vendor]
          const { url = api.url, model: usual = api.model } = settings.get(vendor) ?? {}
          const model = named ?? usual
          const { path, ...request } = api.request({ model, key: Redacted.value(secret), instructions, data })
          const call = jsonService(web, `The ${vendor} API`, "60 seconds", refusalsFor(model))
          const answer = yield* call(
            { ...request, method: "POST", url: url.replace(/\/+$/, "") + path },
            Schema.Unknown,
          )
          return (
            api.textOf(answer) ??
            (yield* new BadUpstream({ detail: `The ${vendor} API gave no text for the model ${model}` }))
          )
        }),
      }),
    ),
  )

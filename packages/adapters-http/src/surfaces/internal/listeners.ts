import { noSuchFeature } from "@glacis/domain/kernel/errors"
import { Effect, Layer } from "effect"
import { HttpRouter } from "effect/http"
import { isInternalPath } from "../../api/public-paths.ts"
import { fallbackMethods } from "../../server/fallback.ts"
import { errorResponse } from "../../server/responses.ts"

export type Plane = "public" | "internal"

const belongsTo = (plane: Plane, path: string): boolean =>
  path === "/healthz" || isInternalPath(path) === (plane === "internal")

/** A router that drops the other plane's routes as they are added, so that no spelling of a URL can reach them. */
export const routerOf = (plane: Plane | undefined) =>
  Layer.effect(
    HttpRouter.HttpRouter,
    Effect.gen(function* () {
      const router = yield* HttpRouter.HttpRouter
      if (plane === undefined) return router
      if (plane === "internal") {
        for (const method of fallbackMethods) yield* router.add(method, "*", errorResponse(noSuchFeature()))
      }
      return HttpRouter.HttpRouter.of({
        ...router,
        add: (method, path, ...rest) => (belongsTo(plane, path) ? router.add(method, path, ...rest) : Effect.void),
        addAll: (routes) => (routes.every(({ path }) => belongsTo(plane, path)) ? router.addAll(routes) : Effect.void),
      })
    }),
  )

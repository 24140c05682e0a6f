// `glacis/testing`. What is exported here stays exported: add with care.

export { type Law, type Projector, projectorLaws, unlabelledFields } from "../testing/projector-laws.ts"

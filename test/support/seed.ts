import fc from "fast-check"

// Every run draws the same cases, so a failure comes from a change and not from luck. Another seed searches further.
fc.configureGlobal({ seed: Number(process.env.GLACIS_FUZZ_SEED ?? 1) })

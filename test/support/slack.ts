import { createHmac } from "node:crypto"

export const slackSecret = "a signing secret"

/** The settings of a Slack app whose API is this receiver. */
export const slackSettings = (receiver) => ({
  GLACIS_SLACK_API_URL: `${receiver.url}/slack`,
  GLACIS_SLACK_BOT_TOKEN: "xoxb-test",
  GLACIS_SLACK_SIGNING_SECRET: slackSecret,
})

export const interactionForm = (payload) => new URLSearchParams({ payload: JSON.stringify(payload) }).toString()

/** Posts a form as Slack does, signed `age` seconds ago. */
export const postAsSlack = (app, body, { secret = slackSecret, age = 0, headers } = {}) => {
  const timestamp = String(Math.floor(Date.now() / 1000) - age)
  return app.request("POST", "/api/v1/firewall/slack/interactions", {
    body,
    headers: {
      "content-type": "application/x-www-form-urlencoded",
      "x-slack-request-timestamp": timestamp,
      "x-slack-signature": `v0=${createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex")}`,
      ...headers,
    },
  })
}

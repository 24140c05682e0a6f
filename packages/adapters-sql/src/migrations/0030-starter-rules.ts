/** The starter rules on age and CVSS used to pass what they could not check. One that anybody edited is theirs. */
export const starterRulesMatchUnknown: ReadonlyArray<string> = [
  `UPDATE firewall_rule SET on_unknown = 'match'
   WHERE (name, action, priority, conditions) IN (
       ('Hold releases under 48 hours old', 'require_approval', 40, '{"max_age_hours": 48}'::jsonb),
       ('Warn at CVSS 7 or above', 'warn', 50, '{"min_cvss": 7}'::jsonb))
     AND enabled AND on_unknown = 'skip' AND notifications = '{}'
     AND rule_id::text NOT IN (SELECT target FROM admin_log WHERE action = 'rule.update')`,
]

version: 1
name: economic
description: DeepSeek's models, through OpenRouter.
defaults:
  family: everyday
families:
  deep:
    provider: openrouter
    model: deepseek/deepseek-v4-pro
    reasoning_effort: high
    reason: Design, review and diagnosis, where a miss costs most.
  everyday:
    provider: openrouter
    model: deepseek/deepseek-v4-flash
    reasoning_effort: medium
    reason: Building, testing and writing.
  quick:
    provider: openrouter
    model: deepseek/deepseek-v4-flash
    reasoning_effort: low
    reason: Looking things up and summing them up.
tiers:
  top: deep
profiles:
  agency-explore: quick
  agency-chief-of-staff: quick

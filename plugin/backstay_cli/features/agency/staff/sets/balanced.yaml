version: 1
name: balanced
description: Claude Opus for judgement and Sonnet for the rest, through OpenRouter.
defaults:
  family: everyday
families:
  deep:
    provider: openrouter
    model: anthropic/claude-opus-4.8
    reasoning_effort: high
    reason: Design, review and diagnosis, where a miss costs most.
  everyday:
    provider: openrouter
    model: anthropic/claude-sonnet-5
    reasoning_effort: medium
    reason: Building, testing and writing.
  quick:
    provider: openrouter
    model: anthropic/claude-haiku-4.5
    reasoning_effort: low
    reason: Looking things up and summing them up.
tiers:
  top: deep
profiles:
  agency-explore: quick
  agency-chief-of-staff: quick

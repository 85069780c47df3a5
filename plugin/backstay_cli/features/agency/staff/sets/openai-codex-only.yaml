version: 1
name: openai-codex-only
description: GPT models on a ChatGPT sign-in, with no API key.
defaults:
  family: everyday
families:
  deep:
    provider: openai-codex
    model: gpt-5.6-sol
    reasoning_effort: high
    reason: Design, review and diagnosis, where a miss costs most.
  everyday:
    provider: openai-codex
    model: gpt-5.6-terra
    reasoning_effort: medium
    reason: Building, testing and writing.
  quick:
    provider: openai-codex
    model: gpt-5.6-luna
    reasoning_effort: low
    reason: Looking things up and summing them up.
tiers:
  top: deep
profiles:
  agency-explore: quick
  agency-chief-of-staff: quick

# The secret comes from SEARXNG_SECRET, which the container makes as it starts.
use_default_settings:
  engines:
    # The large engines mostly answer a data centre with a CAPTCHA. Those that do here are rested by themselves.
    keep_only:
      [bing, duckduckgo, mojeek, mwmbl, yahoo, yep, wikipedia, bing news, wikinews, arxiv,
       stackoverflow, askubuntu, github, mdn, pypi, npm, docker hub, hackernews]

server:
  # Only the web service can reach it.
  limiter: false

search:
  formats: [html, json]

engines:
  - { name: bing, disabled: false }
  - { name: mojeek, disabled: false }
  - { name: mwmbl, disabled: false }
  - { name: yahoo, disabled: false }
  - { name: yep, disabled: false }
  - { name: npm, disabled: false }
  - { name: hackernews, disabled: false }

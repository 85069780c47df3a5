site_name: Backstay
strict: true
validation: { omitted_files: warn, unrecognized_links: warn, anchors: warn }

theme:
  name: material
  # The site asks nobody else for anything.
  font: false
  features: [content.code.copy, navigation.sections]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default }
    - { media: "(prefers-color-scheme: dark)", scheme: slate }

markdown_extensions: [pymdownx.highlight, pymdownx.superfences, { toc: { permalink: true } }]

nav:
  - Home: index.md
  - walkthrough.md
  - Guides:
      - guides/install.md
      - guides/find-code.md
      - guides/check-a-change.md
      - guides/shorten-output.md
      - guides/remember.md
      - guides/team-server.md
      - guides/delegate.md
  - how-it-works.md
  - glossary.md
  - troubleshooting.md
  - Reference:
      - Names and arguments: [reference/tools.md, reference/commands.md, reference/settings.md, reference/api.md]
      - Agents: [reference/hosts.md, reference/hooks.md, reference/hermes.md, reference/migrating.md]
      - Your files: [reference/sync.md, reference/resident.md]
      - Finding code: [reference/graph.md, reference/symbols.md, reference/languages.md]
      - Checks: [reference/verdicts.md, reference/go.md, reference/rust.md, reference/java.md, reference/c.md]
      - Tests: [reference/tests.md, reference/choosing-tests.md, reference/runners.md]
      - Memory: [reference/memory.md, reference/memory-in-hosts.md, reference/notes.md]
      - Other tools: [reference/distiller.md, reference/web.md, reference/effect.md]
      - Teams of agents: [reference/agency.md, reference/specs.md, reference/staff.md, reference/dsh.md]
      - A stack: [reference/console.md, reference/deploy.md, reference/operations.md, reference/security.md]
      - The project: [reference/benchmarks.md, reference/architecture.md]

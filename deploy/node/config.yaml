# Hermes's settings on a headless node. Each staff profile starts from them. The variables come from node.env.
model:
  provider: custom
  default: ${NODE_MODEL}
  base_url: ${NODE_MODEL_URL}
  api_key: ${NODE_MODEL_KEY}
  context_length: 128000
# The root is read-only, so nothing can be installed; Backstay's own language servers check the code.
security: { tirith_enabled: false, allow_lazy_installs: false }
model_catalog: { enabled: false }
lsp: { enabled: false }

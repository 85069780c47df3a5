# `docker compose up -d` needs no editing. The first token: `docker compose exec gateway backstay token admin`.
name: backstay

x-build: &build
  context: .
  dockerfile: deploy/Dockerfile
  network: ${BUILD_NETWORK:-default}
  target: app
  args:
    PYTHON_IMAGE: ${PYTHON_IMAGE:-python:3.12-slim-bookworm}

x-hardened: &hardened
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

# Built once, by `keys`.
x-image: &image
  image: ${COMPOSE_PROJECT_NAME}-app
  pull_policy: never

x-service: &service
  <<: [*hardened, *image]
  networks: [backend]
  depends_on:
    keys: { condition: service_completed_successfully }
  healthcheck: &healthcheck
    test: [CMD, python, -m, backstay_services.runtime.probe]
    interval: 5s
    timeout: 10s
    start_period: 60s

services:
  # Makes each service's credential once. A container mounts its own, and those of the services that it calls.
  keys:
    <<: *image
    build: *build
    user: root
    network_mode: none
    command: [sh, -c, "backstay keys && chown -R backstay /keys"]
    volumes:
      - key-workspace:/keys/workspace
      - key-lsp:/keys/lsp
      - key-search:/keys/search
      - key-graph:/keys/graph
      - key-memory:/keys/memory
      - key-omni:/keys/omni
      - key-web:/keys/web

  gateway:
    <<: *service
    command: [python, -m, backstay_gateway]
    environment:
      # Its address on `public` alone, so that the services that it calls cannot call it.
      BACKSTAY_BIND: front-door
      BACKSTAY_TOKEN: ${BACKSTAY_TOKEN:-}
      BACKSTAY_REDIS_URL: redis://redis:6379
    ports: ["${BACKSTAY_PUBLISH:-127.0.0.1}:${BACKSTAY_PORT:-7433}:7433"]
    networks:
      public: { aliases: [front-door] }
      backend:
      limits:
      to-memory:
      to-omni:
      to-web:
    volumes:
      - gateway:/data
      - key-workspace:/keys/workspace:ro
      - key-lsp:/keys/lsp:ro
      - key-search:/keys/search:ro
      - key-graph:/keys/graph:ro
      - key-memory:/keys/memory:ro
      - key-omni:/keys/omni:ro
      - key-web:/keys/web:ro
    healthcheck:
      <<: *healthcheck
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('front-door:7433'); c.request('GET', '/healthz'); c.getresponse()"]

  workspace:
    <<: *service
    command: [python, -m, backstay_services.workspace]
    networks: [backend, to-memory]
    volumes:
      - workspace:/data
      - key-workspace:/keys/workspace:ro

  lsp:
    <<: *service
    image: ${COMPOSE_PROJECT_NAME}-lsp
    build: { <<: *build, target: lsp }
    command: [python, -m, backstay_services.lsp]
    volumes:
      - lsp:/data
      - key-lsp:/keys/lsp:ro
      - key-workspace:/keys/workspace:ro

  search:
    <<: *service
    command: [python, -m, backstay_services.search]
    environment:
      SEMBLE_MODEL_NAME: ${SEMBLE_MODEL_NAME:-}
    # It downloads its model once.
    networks: [backend, downloads]
    volumes:
      - search:/data
      - key-search:/keys/search:ro
      - key-workspace:/keys/workspace:ro

  graph:
    <<: *service
    command: [python, -m, backstay_services.graph]
    volumes:
      - graph:/data
      - key-graph:/keys/graph:ro
      - key-workspace:/keys/workspace:ro

  memory:
    <<: *service
    command: [python, -m, backstay_services.memory]
    environment:
      TDAI_LLM_BASE_URL: ${TDAI_LLM_BASE_URL:-}
      TDAI_LLM_API_KEY: ${TDAI_LLM_API_KEY:-}
      TDAI_LLM_MODEL: ${TDAI_LLM_MODEL:-}
    networks: [to-memory, model]
    volumes:
      - memory:/data
      - key-memory:/keys/memory:ro
      - key-workspace:/keys/workspace:ro

  omni:
    <<: *service
    command: [python, -m, backstay_services.omni]
    networks: [to-omni]
    volumes:
      - omni:/data
      - key-omni:/keys/omni:ro

  web:
    <<: *service
    image: ${COMPOSE_PROJECT_NAME}-web
    build: { <<: *build, target: web }
    command: [python, -m, backstay_services.web]
    environment:
      SEARXNG_URL: http://searxng:8080
      BACKSTAY_WEB_REDIS_URL: redis://web-cache:6379
      BACKSTAY_WEB_ALLOW: ${BACKSTAY_WEB_ALLOW:-}
    networks: [to-web, browsing, web-cache]
    volumes:
      - key-web:/keys/web:ro

  searxng:
    <<: *hardened
    image: ${SEARXNG_IMAGE:-searxng/searxng:2026.6.19-93f66bfb4}
    user: searxng
    entrypoint: [sh, -c, 'SEARXNG_SECRET=$$(head -c 32 /dev/urandom | base64) exec /usr/local/searxng/entrypoint.sh']
    networks: [browsing]
    volumes:
      - ./deploy/searxng/settings.yml:/etc/searxng/settings.yml:ro
    healthcheck:
      <<: *healthcheck
      test: [CMD, /usr/local/searxng/.venv/bin/python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8080/healthz')"]

  redis: &redis
    <<: *hardened
    image: ${REDIS_IMAGE:-redis:8.2.1-alpine}
    user: redis
    command: [redis-server, --save, "", --protected-mode, "no", --maxmemory, 64mb, --maxmemory-policy, allkeys-lru]
    networks: [limits]
    healthcheck:
      <<: *healthcheck
      test: [CMD, redis-cli, ping]

  web-cache:
    <<: *redis
    networks: [web-cache]

networks:
  public:
  downloads:
  model:
  browsing:
  # No way out to the internet from these.
  backend: { internal: true }
  limits: { internal: true }
  to-memory: { internal: true }
  to-omni: { internal: true }
  to-web: { internal: true }
  web-cache: { internal: true }

volumes:
  gateway:
  workspace:
  lsp:
  search:
  graph:
  memory:
  omni:
  key-workspace:
  key-lsp:
  key-search:
  key-graph:
  key-memory:
  key-omni:
  key-web:

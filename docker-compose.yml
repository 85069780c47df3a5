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

x-service: &service
  <<: *hardened
  build: *build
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
    build: *build
    user: root
    network_mode: none
    command: [sh, -c, "backstay keys && chown -R backstay /keys"]
    volumes:
      - key-workspace:/keys/workspace
      - key-lsp:/keys/lsp
      - key-search:/keys/search

  gateway:
    <<: *service
    command: [python, -m, backstay_gateway]
    environment:
      BACKSTAY_BIND: 0.0.0.0
      BACKSTAY_TOKEN: ${BACKSTAY_TOKEN:-}
      BACKSTAY_REDIS_URL: redis://redis:6379
    ports: ["${BACKSTAY_PUBLISH:-127.0.0.1}:${BACKSTAY_PORT:-7433}:7433"]
    networks: [public, backend, limits]
    volumes:
      - gateway:/data
      - key-workspace:/keys/workspace:ro
      - key-lsp:/keys/lsp:ro
      - key-search:/keys/search:ro
    healthcheck:
      <<: *healthcheck
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1:7433'); c.request('GET', '/healthz'); c.getresponse()"]

  workspace:
    <<: *service
    command: [python, -m, backstay_services.workspace]
    volumes:
      - workspace:/data
      - key-workspace:/keys/workspace:ro

  lsp:
    <<: *service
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

  redis:
    <<: *hardened
    image: ${REDIS_IMAGE:-redis:8.2.1-alpine}
    user: redis
    command: [redis-server, --save, "", --protected-mode, "no", --maxmemory, 64mb, --maxmemory-policy, allkeys-lru]
    networks: [limits]
    healthcheck:
      <<: *healthcheck
      test: [CMD, redis-cli, ping]

networks:
  public:
  downloads:
  # No way out to the internet from these.
  backend: { internal: true }
  limits: { internal: true }

volumes:
  gateway:
  workspace:
  lsp:
  search:
  key-workspace:
  key-lsp:
  key-search:

# `docker compose up -d` needs no editing. The first token: `docker compose exec gateway backstay token admin`.
name: backstay

# With BACKSTAY_DOMAIN set, this is https.yml, which adds Caddy.
include: ["deploy/compose/http${BACKSTAY_DOMAIN:+s}.yml"]

x-build: &build
  context: .
  dockerfile: deploy/Dockerfile
  network: ${BUILD_NETWORK:-default}
  target: app
  args:
    PYTHON_IMAGE: ${PYTHON_IMAGE:-python:3.12.11-slim-bookworm}
    TOOLCHAINS: ${TOOLCHAINS:-}

x-hardened: &hardened
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 512m
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

# Built once, by `keys`.
x-image: &image
  image: ${COMPOSE_PROJECT_NAME}-app
  pull_policy: never

x-after-keys: &after-keys
  depends_on:
    keys: { condition: service_completed_successfully }

x-service: &service
  <<: [*hardened, *image, *after-keys]
  networks: [backend]
  # Any setting of docs/reference/settings.md. Every service reads this file, so secrets belong in .env instead.
  # A few may be in either. An entry of `environment` would blank the file's value even if .env has none, so those are
  # written `${A:+A=}${A:-NO_A}`: that is `A=value` if .env has A, and otherwise names a variable that nobody sets.
  env_file: [deploy/compose/defaults.env, { path: settings.env, required: false }]
  healthcheck: &healthcheck
    test: [CMD, python, -m, backstay_services.runtime.probe]
    interval: 15s
    timeout: 10s
    start_period: 60s

x-database: &database
  BACKSTAY_DATABASE_URL: ${BACKSTAY_DATABASE_URL:-}

services:
  # Makes each credential once. A container mounts its own, and those of the services that it calls.
  keys:
    <<: [*hardened, *image]
    build: *build
    restart: "no"
    user: root
    network_mode: none
    command: [sh, -c, "backstay keys grafana && chmod -R a+rX /keys/*"]
    volumes:
      - key-workspace:/keys/workspace
      - key-lsp:/keys/lsp
      - key-search:/keys/search
      - key-graph:/keys/graph
      - key-memory:/keys/memory
      - key-omni:/keys/omni
      - key-web:/keys/web
      - key-agency:/keys/agency
      - key-metrics:/keys/metrics
      - key-grafana:/keys/grafana

  gateway:
    <<: *service
    command: [python, -m, backstay_gateway]
    environment:
      <<: *database
      # It does not listen on the networks of the services that it calls, so they cannot call it.
      BACKSTAY_BIND: 127.0.0.1,front-door,metrics-door
      BACKSTAY_TOKEN: ${BACKSTAY_TOKEN:-}
      BACKSTAY_REDIS_URL: redis://redis:6379
    ports: ["${BACKSTAY_PUBLISH:-127.0.0.1}:${BACKSTAY_PORT:-7433}:7433"]
    networks:
      public: { aliases: [front-door] }
      monitoring: { aliases: [metrics-door] }
      backend:
      to-redis:
      to-memory:
      to-omni:
      to-web:
      to-agency:
    volumes:
      - gateway:/data
      - key-workspace:/keys/workspace:ro
      - key-lsp:/keys/lsp:ro
      - key-search:/keys/search:ro
      - key-graph:/keys/graph:ro
      - key-memory:/keys/memory:ro
      - key-omni:/keys/omni:ro
      - key-web:/keys/web:ro
      - key-agency:/keys/agency:ro
      - key-metrics:/keys/metrics:ro
    healthcheck:
      <<: *healthcheck
      test: [CMD, python, -c, "import socket; s = socket.create_connection(('127.0.0.1', 7433)); s.sendall(b'GET /healthz HTTP/1.0\\r\\n\\r\\n'); assert b' 200 ' in s.recv(99)"]

  workspace:
    <<: *service
    command: [python, -m, backstay_services.workspace]
    mem_limit: 1g
    networks: [backend, to-memory]
    volumes:
      - workspace:/data
      - key-workspace:/keys/workspace:ro

  lsp:
    <<: *service
    image: ${COMPOSE_PROJECT_NAME}-lsp
    build: { <<: *build, target: lsp }
    command: [python, -m, backstay_services.lsp]
    environment:
      - ${BACKSTAY_LSP_MAX_MEMORY_MB:+BACKSTAY_LSP_MAX_MEMORY_MB=}${BACKSTAY_LSP_MAX_MEMORY_MB:-NO_BACKSTAY_LSP_MAX_MEMORY_MB}
    mem_limit: ${LSP_MEMORY:-2g}
    volumes:
      - lsp:/data
      - key-lsp:/keys/lsp:ro
      - key-workspace:/keys/workspace:ro

  search:
    <<: *service
    command: [python, -m, backstay_services.search]
    environment:
      - ${SEMBLE_MODEL_NAME:+SEMBLE_MODEL_NAME=}${SEMBLE_MODEL_NAME:-NO_SEMBLE_MODEL_NAME}
    mem_limit: ${SEARCH_MEMORY:-2g}
    # It downloads its model once.
    networks: [backend, downloads]
    volumes:
      - search:/data
      - ${MODELS:-models}:/models:ro
      - key-search:/keys/search:ro
      - key-workspace:/keys/workspace:ro

  graph:
    <<: *service
    command: [python, -m, backstay_services.graph]
    mem_limit: ${GRAPH_MEMORY:-2g}
    volumes:
      - graph:/data
      - key-graph:/keys/graph:ro
      - key-workspace:/keys/workspace:ro

  memory:
    <<: *service
    command: [python, -m, backstay_services.memory]
    environment:
      - BACKSTAY_DATABASE_URL=${BACKSTAY_DATABASE_URL:-}
      - ${TDAI_LLM_BASE_URL:+TDAI_LLM_BASE_URL=}${TDAI_LLM_BASE_URL:-NO_TDAI_LLM_BASE_URL}
      - ${TDAI_LLM_API_KEY:+TDAI_LLM_API_KEY=}${TDAI_LLM_API_KEY:-NO_TDAI_LLM_API_KEY}
      - ${TDAI_LLM_MODEL:+TDAI_LLM_MODEL=}${TDAI_LLM_MODEL:-NO_TDAI_LLM_MODEL}
    mem_limit: 1g
    networks: [to-memory, outside]
    volumes:
      - memory:/data
      - ${MODELS:-models}:/models:ro
      - key-memory:/keys/memory:ro
      - key-workspace:/keys/workspace:ro

  omni:
    <<: *service
    command: [python, -m, backstay_services.omni]
    environment: *database
    mem_limit: 1g
    networks: [to-omni, outside]
    volumes:
      - omni:/data
      - key-omni:/keys/omni:ro

  agency:
    <<: *service
    command: [python, -m, backstay_services.agency]
    environment:
      <<: *database
      BACKSTAY_AGENCY_REDIS_URL: redis://redis:6379
    networks: [to-agency, to-redis, outside]
    volumes:
      - agency:/data
      - key-agency:/keys/agency:ro

  web:
    <<: *service
    image: ${COMPOSE_PROJECT_NAME}-web
    build: { <<: *build, target: web }
    command: [python, -m, backstay_services.web]
    environment:
      - BACKSTAY_WEB_REDIS_URL=redis://web-cache:6379
      - ${BACKSTAY_WEB_ALLOW:+BACKSTAY_WEB_ALLOW=}${BACKSTAY_WEB_ALLOW:-NO_BACKSTAY_WEB_ALLOW}
    mem_limit: 1536m
    networks: [to-web, browsing, web-cache]
    volumes:
      - key-web:/keys/web:ro

  searxng:
    <<: *hardened
    image: ${SEARXNG_IMAGE:-searxng/searxng:2026.6.19-93f66bfb4}
    user: searxng
    # The image listens on `::`, and crashes where IPv6 is off.
    environment: { GRANIAN_HOST: 0.0.0.0 }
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
    mem_limit: 128m
    networks: [to-redis]
    healthcheck:
      <<: *healthcheck
      test: [CMD, redis-cli, ping]

  web-cache:
    <<: *redis
    networks: [web-cache]

  prometheus:
    <<: [*hardened, *after-keys]
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    command:
      - --config.file=/etc/backstay/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=30d
      - --storage.tsdb.retention.size=2GB
    networks: [monitoring]
    volumes:
      - ./deploy/prometheus:/etc/backstay:ro
      - prometheus:/prometheus
      - key-metrics:/keys/metrics:ro
    healthcheck:
      <<: *healthcheck
      test: [CMD, promtool, query, instant, "http://127.0.0.1:9090", up]

  alertmanager:
    <<: *hardened
    image: ${ALERTMANAGER_IMAGE:-prom/alertmanager:v0.28.1}
    entrypoint: [sh, /etc/backstay/start, --storage.path=/alertmanager]
    environment:
      - ALERT_WEBHOOK_URL
      - ALERT_MAIL_TO
      - ALERT_MAIL_FROM
      - ALERT_SMTP_SERVER
      - ALERT_SMTP_USER
      - ALERT_SMTP_PASSWORD
      - ALERT_SMTP_TLS
    mem_limit: 128m
    networks: [monitoring, notices]
    volumes:
      - ./deploy/alertmanager:/etc/backstay:ro
      - alertmanager:/alertmanager

  grafana:
    <<: [*hardened, *after-keys]
    image: ${GRAFANA_IMAGE:-grafana/grafana:11.6.5}
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /keys/grafana/key
      GF_PATHS_PROVISIONING: /etc/backstay/provisioning
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/backstay/dashboards/health.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    ports: ["127.0.0.1:${GRAFANA_PORT:-7434}:3000"]
    networks: [monitoring, dashboards]
    volumes:
      - ./deploy/grafana:/etc/backstay:ro
      - grafana:/var/lib/grafana
      - key-grafana:/keys/grafana:ro
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:3000/api/health"]

  # Hermes with the starter staff, taking tasks from the relay: see docs/reference/deploy.md.
  node:
    <<: *hardened
    profiles: [node]
    image: ${COMPOSE_PROJECT_NAME}-node
    pull_policy: never
    build: { <<: *build, target: node }
    env_file: [{ path: node.env, required: false }]
    environment:
      BACKSTAY_URL: http://front-door:7433
      BACKSTAY_ALLOW_HTTP: "1"
    mem_limit: ${NODE_MEMORY:-2g}
    depends_on:
      gateway: { condition: service_healthy }
    networks: [public]
    volumes:
      - node:/data

networks:
  public:
  dashboards:
  notices:
  downloads:
  browsing:
  # To a model's endpoint and to PostgreSQL.
  outside:
  # No way out to the internet from these.
  backend: { internal: true }
  monitoring: { internal: true }
  to-redis: { internal: true }
  to-memory: { internal: true }
  to-omni: { internal: true }
  to-web: { internal: true }
  to-agency: { internal: true }
  web-cache: { internal: true }

volumes:
  gateway:
  workspace:
  lsp:
  search:
  graph:
  memory:
  omni:
  agency:
  node:
  models:
  prometheus:
  alertmanager:
  grafana:
  key-workspace:
  key-lsp:
  key-search:
  key-graph:
  key-memory:
  key-omni:
  key-web:
  key-agency:
  key-metrics:
  key-grafana:

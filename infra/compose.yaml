# NanoHermes on one Docker host, with metrics, traces and dashboards. docs/compose.md has the steps.
name: nanohermes

x-container: &container
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-settings: &settings
  type: bind
  source: ${NANOHERMES_CONFIG_FILE:-./compose/config.json}
  target: /var/lib/nanohermes/config.json
  read_only: true
  bind: { create_host_path: false }

x-extra-ca: &extra-ca
  type: bind
  source: ${EXTRA_CA_FILE:-/dev/null}
  target: /etc/ssl/extra-ca.pem
  read_only: true
  bind: { create_host_path: false }

x-environment: &environment
  NANOHERMES_INTERNAL_KEY: ${NANOHERMES_INTERNAL_KEY:?generate infra/.env with the line in docs/compose.md}
  NANOHERMES_GATEWAY_ADDRESS: gateway:8420
  NANOHERMES_AGENT_LOOP_ADDRESS: agent-loop:8420
  NANOHERMES_ROUTER_ADDRESS: router:8420
  NANOHERMES_TOOL_EXECUTOR_ADDRESS: tool-executor:8420
  NANOHERMES_SESSION_ADDRESS: session:8420
  NANOHERMES_MEMORY_ADDRESS: memory:8420
  NANOHERMES_SKILLS_ADDRESS: skills:8420
  NANOHERMES_COMPRESSION_ADDRESS: compression:8420
  NANOHERMES_TASKS_ADDRESS: tasks:8420
  NANOHERMES_LEARNING_MODE:
  OTEL_EXPORTER_OTLP_ENDPOINT: http://otel-collector:4318
  HTTPS_PROXY: ${HTTPS_PROXY:-${https_proxy:-}}
  HTTP_PROXY: ${HTTP_PROXY:-${http_proxy:-}}
  NO_PROXY: gateway,otel-collector,host.docker.internal,${NO_PROXY:-${no_proxy:-}}
  NPM_CONFIG_REGISTRY:
  PIP_INDEX_URL:
  UV_DEFAULT_INDEX:
  GOPROXY:
  NODE_EXTRA_CA_CERTS: ${EXTRA_CA_FILE:+/etc/ssl/extra-ca.pem}

x-database: &database
  DATABASE_URL: postgres://nanohermes:${DATABASE_PASSWORD:?generate infra/.env with the line in docs/compose.md}@postgres/nanohermes

x-bus: &bus
  NATS_URL: nats://${NATS_TOKEN:?generate infra/.env with the line in docs/compose.md}@nats:4222

x-encryption: &encryption
  NANOHERMES_ENCRYPTION_KEY: ${NANOHERMES_ENCRYPTION_KEY:?generate infra/.env with the line in docs/compose.md}

x-service: &service
  <<: *container
  image: ${NANOHERMES_IMAGE:-nanohermes:0.1.0}
  environment: *environment
  volumes: [*settings, *extra-ca]
  tmpfs: [/tmp, "/var/lib/nanohermes/data:uid=1000,gid=1000"]
  # Longer than shutdown.timeout_seconds.
  stop_grace_period: 25s
  healthcheck:
    test: [CMD, node, -e, "http.get('http://127.0.0.1:8420/readyz', (r) => process.exit(r.statusCode === 200 ? 0 : 1))"]
    interval: 10s
    timeout: 10s
    start_period: 2m
  # This also stops the services before Postgres, so that they can drain.
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_started }

services:
  gateway:
    <<: *service
    command: serve --target gateway --host 0.0.0.0 --port 8420
    # The chat platforms' variables, such as TELEGRAM_BOT_TOKEN.
    env_file: ["${CHANNELS_ENV_FILE:-/dev/null}"]
    environment:
      <<: [*environment, *database, *bus, *encryption]
      NANOHERMES_API_KEY: ${NANOHERMES_API_KEY:?generate infra/.env with the line in docs/compose.md}
    ports: ["127.0.0.1:${GATEWAY_PORT:-8420}:8420"]
    networks: [default, sandboxes]

  agent-loop:
    <<: *service
    command: serve --target agent-loop --host 0.0.0.0 --port 8420
    environment:
      <<: [*environment, *bus]
    # A worker needs these to hand its turns back, so it stops first.
    depends_on: [session, tool-executor]

  router:
    <<: *service
    command: serve --target router --host 0.0.0.0 --port 8420
    environment:
      <<: [*environment, *database, *bus, *encryption]
      # The providers' variables. Written by `make generate`.
      OPENAI_API_KEY:
      OPENAI_BASE_URL:
      OPENAI_API_BASE:
      ANTHROPIC_API_KEY:
      ANTHROPIC_BASE_URL:
      DASHSCOPE_API_KEY:
      DASHSCOPE_BASE_URL:
      DEEPSEEK_API_KEY:
      DEEPSEEK_BASE_URL:
      ZHIPU_API_KEY:
      GLM_API_KEY:
      ZHIPU_BASE_URL:
      OPENROUTER_API_KEY:
      OPENROUTER_BASE_URL:
      GEMINI_API_KEY:
      GEMINI_BASE_URL:
      AZURE_OPENAI_API_KEY:
      AZURE_OPENAI_ENDPOINT:
      AZURE_BASE_URL:
      CLIPROXY_API_KEY:
      CPA_API_KEY:
      CLIPROXY_BASE_URL:
      CPA_BASE_URL:
      CLIPROXYAPI_BASE_URL:
      OLLAMA_API_KEY:
      OLLAMA_BASE_URL:
      KIMI_API_KEY:
      MOONSHOT_API_KEY:
      KIMI_BASE_URL:
      MINIMAX_API_KEY:
      MINIMAX_BASE_URL:
      GROQ_API_KEY:
      GROQ_BASE_URL:
      CUSTOM_API_KEY:
      CUSTOM_BASE_URL:
      # The rest are kept by hand.
      MODEL_NAME:
      AZURE_OPENAI_API_VERSION:
    extra_hosts: &docker-host ["host.docker.internal:host-gateway"]

  tool-executor:
    <<: *service
    command: serve --target tool-executor --host 0.0.0.0 --port 8420 --trust
    environment:
      <<: [*environment, *database, *bus, *encryption]
      # The backends' variables. Written by `make generate`.
      MODAL_TOKEN_ID:
      MODAL_TOKEN_SECRET:
      MODAL_ENVIRONMENT:
      DAYTONA_API_KEY:
      DAYTONA_API_URL:
      DAYTONA_TARGET:
      # The rest are kept by hand.
      DOCKER_HOST: unix:///var/run/docker.sock
      SEARXNG_URL:
      TAVILY_API_KEY:
      EXA_API_KEY:
      FIRECRAWL_API_KEY:
      FIRECRAWL_API_URL:
      OPEN_METEO_API_KEY:
      FAL_KEY:
      ELEVENLABS_API_KEY:
      VOICE_TOOLS_OPENAI_KEY:
      MINIMAX_API_KEY:
      MISTRAL_API_KEY:
      GROQ_API_KEY:
      HASS_URL:
      HASS_TOKEN:
      HASS_TENANT:
      TINKER_ATROPOS_DIR:
      TINKER_API_KEY:
      TINKER_BASE_URL:
      WANDB_API_KEY:
      WANDB_ENTITY:
      HF_TOKEN:
    # A nanohermes.json in the working folder outranks config.json, so no settings file can move tools into this container.
    working_dir: /etc/nanohermes
    volumes:
      - *settings
      - *extra-ca
      - &sandbox-settings ./compose/sandboxes.json:/etc/nanohermes/nanohermes.json:ro
      - type: bind
        source: ${NANOHERMES_TOOLS_DIR:-/dev/null}
        target: /var/lib/nanohermes/tools
        read_only: true
        bind: { create_host_path: false }
      # Whoever controls this container is root on the Docker host. Sandboxes do not get the socket.
      - type: bind
        source: ${DOCKER_SOCKET:-/var/run/docker.sock}
        target: /var/run/docker.sock
        bind: { create_host_path: false }
    group_add:
      - ${DOCKER_GID:?set it in infra/.env to the group of the Docker socket, as docs/compose.md shows}

  session:
    <<: *service
    command: serve --target session --host 0.0.0.0 --port 8420
    environment:
      <<: [*environment, *database, *bus]

  memory:
    <<: *service
    command: serve --target memory --host 0.0.0.0 --port 8420
    environment:
      <<: [*environment, *database]
      HONCHO_API_KEY:
      HONCHO_URL:
    extra_hosts: *docker-host

  skills:
    <<: *service
    command: serve --target skills --host 0.0.0.0 --port 8420
    environment:
      <<: [*environment, *database]
      GITHUB_TOKEN:

  compression:
    <<: *service
    command: serve --target compression --host 0.0.0.0 --port 8420

  tasks:
    <<: *service
    command: serve --target tasks --host 0.0.0.0 --port 8420 --trust
    working_dir: /etc/nanohermes
    volumes: [*settings, *extra-ca, *sandbox-settings]
    environment:
      <<: [*environment, *database, *bus]
      GITHUB_TOKEN:
      GH_TOKEN:

  postgres:
    <<: *container
    image: ${POSTGRES_IMAGE:-postgres:17.6}
    user: postgres
    # Seven services have pools of 10, and the default of 100 would not survive scaling them.
    command: postgres -c max_connections=300
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?generate infra/.env with the line in docs/compose.md}
      DATABASE_PASSWORD: ${DATABASE_PASSWORD:?generate infra/.env with the line in docs/compose.md}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./compose/create-database.sql:/docker-entrypoint-initdb.d/create-database.sql:ro
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    shm_size: 256m
    stop_grace_period: 1m
    healthcheck:
      # Over TCP, because the server that runs the first-start script listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]
      interval: 3s
      timeout: 10s
      start_period: 2m

  nats:
    <<: *container
    image: ${NATS_IMAGE:-nats:2.11.8}
    user: "1000:1000"
    command: --config /etc/nats/nats.conf
    environment:
      # NATS parses the value, and without the quotes would take one that starts with a digit for a number.
      NATS_TOKEN: '"${NATS_TOKEN:?generate infra/.env with the line in docs/compose.md}"'
    volumes: ["./compose/nats.conf:/etc/nats/nats.conf:ro"]

  otel-collector:
    <<: *container
    image: ${OTEL_COLLECTOR_IMAGE:-otel/opentelemetry-collector:0.136.0}
    volumes: ["./observability/otel-collector.yaml:/etc/otelcol/config.yaml:ro"]
    depends_on: [tempo]

  tempo:
    <<: *container
    image: ${TEMPO_IMAGE:-grafana/tempo:2.9.0}
    command: -config.file=/etc/tempo.yaml
    volumes:
      - tempo:/var/tempo
      - ./observability/tempo.yaml:/etc/tempo.yaml:ro
    tmpfs: [/tmp]

  prometheus:
    <<: *container
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    command: --config.file=/etc/prometheus/prometheus.yaml --storage.tsdb.path=/prometheus
    volumes:
      - prometheus:/prometheus
      - ./observability/prometheus.yaml:/etc/prometheus/prometheus.yaml:ro
      - ../charts/nanohermes/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]

  grafana:
    <<: *container
    image: ${GRAFANA_IMAGE:-grafana/grafana:12.3.3}
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?generate infra/.env with the line in docs/compose.md}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/overview.json
      # So that it starts with no way out to the internet.
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    volumes:
      - grafana:/var/lib/grafana
      - ./observability/grafana/datasources.yaml:/etc/grafana/provisioning/datasources/nanohermes.yaml:ro
      - ./observability/grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/nanohermes.yaml:ro
      - ../charts/nanohermes/files/dashboards:/etc/grafana/dashboards:ro
    tmpfs: [/tmp]
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    depends_on: [prometheus, tempo]

networks:
  # Sandboxes join it, so that a coding agent can call its model through the gateway. No other service is on it.
  sandboxes:
    name: nanohermes-sandboxes

volumes:
  postgres:
  prometheus:
  tempo:
  grafana:

# Verdion in production. Copy .env.example to .env first. See docs/deployment.md.
name: verdion

x-verdion: &verdion
  build: .
  restart: unless-stopped
  init: true
  # Where a container finds a model server on this machine. Linux needs to be told.
  extra_hosts: ["host.docker.internal:host-gateway"]
  # The rest of the settings, such as mail and single sign-on.
  env_file:
    - {path: .env, required: false}
  environment: &environment
    DATABASE_URL: postgresql://verdion:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/verdion
    REDIS_URL: redis://redis:6379/0
    VERDION_SECRET_KEY: ${VERDION_SECRET_KEY:?set it in .env}
    VERDION_URL: ${VERDION_URL:-http://localhost:8000}
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-often: &often
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 30s

x-alive: &alive
  <<: *often
  test: ["CMD-SHELL", "find alive -newermt '20 seconds ago' | grep -q ."]

services:
  web:
    <<: *verdion
    command: verdion serve --pages-only --host 0.0.0.0 --port 8000
    # Verdion trusts the proxy's headers, so nobody else may reach this port.
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      <<: *often
      # Past any proxy that .env names.
      test: ["CMD", "python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: *verdion
    command: verdion worker --calls ${VERDION_WORKER_CALLS:-256} --grace 60 --alive alive
    environment:
      <<: *environment
      # One process cannot keep more than these busy.
      VERDION_POOL_SIZE: 3
    stop_grace_period: 75s
    healthcheck: *alive

  beat:
    <<: *verdion
    command: verdion beat --alive alive
    healthcheck: *alive

  migrate:
    <<: *verdion
    command: verdion migrate
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: verdion
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *often
      # Over TCP, since the server that first sets the database up listens only on a socket.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "verdion"]

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only nudges and rate counts, so it keeps nothing.
    command: ["redis-server", "--save", "", "--appendonly", "no"]
    healthcheck:
      <<: *often
      test: ["CMD", "redis-cli", "-p", "6379", "ping"]

  # For trials: it catches every e-mail, and shows them at http://localhost:8025.
  mail:
    image: axllent/mailpit:v1.27
    profiles: [trial]
    restart: unless-stopped
    environment:
      MP_DATABASE: /data/mail.db
    ports: ["127.0.0.1:8025:8025"]
    volumes: ["mail:/data"]

volumes:
  postgres:
  mail:
